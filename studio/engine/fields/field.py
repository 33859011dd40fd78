"""A field: a name for values, with their type and clean-up."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from enum import StrEnum
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any, Self

import regex

from studio.engine.errors import ExtractorError
from studio.engine.fields.cleanup import clean_up, compile_cleanup
from studio.engine.fields.dates import Dates
from studio.engine.fields.locales import Locale
from studio.engine.fields.markup import as_written, marked
from studio.engine.fields.numbers import parse_number
from studio.engine.fields.prices import Prices, check_currency
from studio.engine.fields.problem import ValueProblemError
from studio.engine.fields.urls import parse_url
from studio.engine.fields.value_maps import Entries, ValueMap, checked, merged
from studio.engine.page import Nowhere, Page
from studio.engine.records import Value
from studio.engine.stored import load

MAX_NAME_LENGTH = 100
MAX_CONSTANT_LENGTH = 500
SITE_SETTINGS = ("cleanup", "locale", "currency", "value_map", "constant")
"""Those of a field that may differ from site to site."""
# Detection looks at this many texts, and this share of them must have the type's shape.
DETECTION_SAMPLE = 30
DETECTION_SHARE = 0.8


class FieldType(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    PRICE = "price"
    DATE = "date"
    URL = "url"


_UNMARKED = (FieldType.TEXT, FieldType.URL)


def _check_name(name: str) -> None:
    if not name.strip():
        raise ExtractorError("A field needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise ExtractorError(f"A field's name has at most {MAX_NAME_LENGTH} characters.")
    if name != name.strip() or not name.isprintable():
        raise ExtractorError(f"The field name {name!r} has a control character or an outer space.")
    if name.casefold() == "page" or name.startswith("_"):
        raise ExtractorError(
            f"A field cannot be called {name!r}: tables keep 'page', and names that start with "
            "'_', for their own columns."
        )


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType = FieldType.TEXT
    cleanup: str = ""
    required: bool = False
    locale: str = ""
    """How its numbers and dates are written, if not as in the extractor's locale."""
    currency: str = ""
    """The code for a price that states no currency, or only a shared sign such as "$"."""
    value_map: Entries = ()
    """Applies after the clean-up pattern. Its result is the typed value, or is read as the type."""
    constant: str = ""
    """The value of every record, if the field has no label."""
    split: bool = False
    """Whether a table gives a price two columns, for the amount and the currency."""

    def __post_init__(self) -> None:
        _check_name(self.name)
        if self.type not in tuple(FieldType):
            raise ExtractorError(f"A field's type is one of {', '.join(FieldType)}.")
        object.__setattr__(self, "type", FieldType(self.type))
        if self.cleanup:
            compile_cleanup(self.cleanup)
        if self.locale:
            Locale(self.locale)
        if self.currency:
            check_currency(self.currency)
        object.__setattr__(self, "value_map", checked(self.value_map))
        if len(self.constant) > MAX_CONSTANT_LENGTH or not self.constant.isprintable():
            raise ExtractorError(
                f"A constant is one line of at most {MAX_CONSTANT_LENGTH} characters."
            )

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the settings, and not the readers that were made from them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def on_site(self, own: Mapping[str, Any]) -> Self:
        """With a site's own settings in place of these. Its value map adds to this one."""
        if unknown := set(own).difference(SITE_SETTINGS):
            raise ExtractorError(f"A site cannot set a field's {min(unknown)!r:.40}.")
        value_map = merged(checked(own.get("value_map", ())), self.value_map)
        return replace(self, **{**own, "value_map": value_map})

    @property
    def is_split(self) -> bool:
        return self.split and self.type is FieldType.PRICE

    def constant_value(self, *, locale: str | None, page: Page, address: str | None) -> Value:
        """It is typed like any value. It needs no clean-up, nor an entry in the value map."""
        value = Value(self.constant, "", 1.0, Nowhere(page))
        if self.is_typed:
            self._for_constant.apply(value, locale=locale, page=page, address=address)
        return value

    @cached_property
    def _for_constant(self) -> Self:
        return replace(self, cleanup="", value_map=merged(self.value_map, (("*", ""),)))

    @property
    def is_typed(self) -> bool:
        """Whether its values have a typed form beside their text."""
        return self.type is not FieldType.TEXT or bool(self.value_map)

    @property
    def is_plain(self) -> bool:
        return not (self.is_typed or self.cleanup)

    def apply(
        self, value: Value, *, locale: str | None, page: Page, address: str | None = None
    ) -> None:
        """Clean and type a value in place. One that fails keeps its text and gets a problem."""
        try:
            kept = clean_up(self._pattern, value.text, page) if self.cleanup else slice(0, None)
            text = value.text[kept] if self.type in _UNMARKED else marked(value, kept)
            if value.text[kept] != value.text:
                value.raw, value.text = value.text, value.text[kept]
            elif self.type is FieldType.URL:
                text = as_written(value)
            mapped = self.mapped(value.text)
            if self.type is FieldType.URL:
                value.typed = parse_url(mapped or text, page, address)
            elif self.type is not FieldType.TEXT:
                value.typed = self._readers(self.locale or locale)(mapped or text)
            elif self.value_map and mapped is None:
                raise ValueProblemError("the value map has no entry for it")
            else:
                value.typed = mapped
        except ValueProblemError as problem:
            value.problem = str(problem)

    def mapped(self, text: str) -> str | None:
        """What the value map makes of a text, if it has an entry for it."""
        return self._map.look_up(text) if self.value_map else None

    @cached_property
    def _map(self) -> ValueMap:
        return ValueMap(self.value_map)

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return compile_cleanup(self.cleanup)

    @cached_property
    def _readers(self) -> Callable[[str | None], Callable[[str], object]]:
        """For a locale's name: what reads the type, and keeps the tables that it needs."""
        return cache(partial(_reader, self.type, self.currency))

    def described(self) -> list[str]:
        """Its type and settings, in a few words each."""
        entries = "; ".join(f"{seen} → {mapped or 'as it is'}" for seen, mapped in self.value_map)
        parts = (
            self.type.value,
            "required" * self.required,
            "in two columns" * self.is_split,
            self.cleanup and f"cleaned up by {self.cleanup}",
            self.locale and f"locale {self.locale}",
            self.currency and f"currency {self.currency}",
            entries and f"value map {entries}",
            self.constant and f"constant “{self.constant}”",
        )
        return list(filter(None, parts))

    def to_dict(self) -> dict[str, Any]:
        """Settings beyond the first four are left out where they are not used."""
        every = self.__getstate__()
        every |= {"type": self.type.value, "value_map": dict(self.value_map)}
        return {
            key: value for index, (key, value) in enumerate(every.items()) if index < 4 or value
        }

    @classmethod
    def from_dict(cls, data: object, where: str = "field") -> Self:
        """`where` is what an error calls the data."""
        entries = load(dict[str, Any], data, where)
        if unknown := set(entries).difference(each.name for each in fields(cls)):
            name = entries.get("name")
            raise ExtractorError(
                f"the field {name!r:.110} has the unknown key {min(unknown)!r:.40}."
            )
        value_map = load(dict[str, str], entries.get("value_map", {}), "value_map")
        return load(cls, {**entries, "value_map": list(value_map.items())}, where)


def _reader(kind: FieldType, currency: str, name: str | None) -> Callable[[str], object]:
    locale = Locale(name) if name else None
    if kind is FieldType.NUMBER:
        return partial(parse_number, locale=locale)
    return Prices(locale, currency).read if kind is FieldType.PRICE else Dates(locale).read


def currency_column(field: str) -> str:
    return f"{field}_currency"


def check_columns(every: Iterable[Field]) -> None:
    """The second column of a split price must not be another field's."""
    by_name = {each.name.casefold(): each for each in every}
    for each in by_name.values():
        if each.is_split and (other := by_name.get(currency_column(each.name).casefold())):
            raise ExtractorError(
                f"{each.name!r} cannot have two columns while a field is named {other.name!r}."
            )


def split_price(typed: object) -> tuple[object, str | None]:
    """A typed price without its currency, and that. Both are None for a value that failed."""
    if isinstance(typed, dict):
        return {**typed, "currency": None}, typed["currency"]
    return typed, None


def format_typed(typed: object, decimal_mark: str = ".") -> str:
    """A typed value as a table shows it: "1234.5", "12.50 EUR", "2024-02-01"."""
    match typed:
        case {"amount": amount, "currency": currency}:
            exact = Decimal(str(amount))
            digits = f"{exact:.2f}" if exact == Decimal(f"{exact:.2f}") else f"{exact:f}"
            return f"{digits.replace('.', decimal_mark)} {currency or ''}".strip()
        case float(number):
            return f"{Decimal(str(number)):f}".replace(".", decimal_mark)
    return str(typed)


def typed_text(value: Value) -> str:
    """A value as a table shows it: typed if it has a type and fits it, else its text."""
    return value.text if value.typed is None else format_typed(value.typed)


def typed_forms(value: Value) -> list[str]:
    """What an annotation may give for it: the cell of any table, or a date without its time."""
    kinds = (value.typed, split_price(value.typed)[0])
    forms = [format_typed(typed, mark) for typed in kinds for mark in ".,"]
    return [*forms, regex.sub(r"(?<=^\d{4}-\d\d-\d\d)T.*", "", forms[0])]


_AMOUNT = r"[-−+]?\d[\d.,'’ ]{0,20}"
_CODE = "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|MXN|BRL|INR|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|SGD|HKD|AED"
_CURRENCY = rf"(?:(?:[A-Z]{{1,2}} ?)?\p{{Sc}}|{_CODE}|kr\.?|zł|Kč|Ft|lei|руб\.?|грн|元|円|원)"
_MONTH = r"(?i:jan|feb|f[eé]v|m[aä]r|a[pvb]r|ma[iy]|ju[nli]|a[uo][gû]|sep|o[ck]t|nov|d[eéi][cz])\w*"
_SHAPES = {
    FieldType.URL: regex.compile(  # A lone word after a slash is a unit: "/month".
        r"(?:https?://|\.{0,2}/(?!\p{L}+$))\S+|[\w/.%-]+\.(?:html?|php|jpe?g|png)\S*"
    ),
    FieldType.DATE: regex.compile(
        r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?|[0-3]?\d[./-][0-3]?\d[./-]\d{4}"
        r"|[0-3]?\d/[0-3]?\d/\d\d|\d{4}[/.年]\d\d?[/.月]\d\d?日?"
        rf"|(?:\w+, )?(?:\d\d?(?:\.|\w\w)? {_MONTH}\.?|{_MONTH}\.? \d\d?(?:\w\w)?),? \d{{4}}"
    ),
    FieldType.PRICE: regex.compile(rf"-?{_CURRENCY} ?{_AMOUNT}(?:{_CODE})?|{_AMOUNT}{_CURRENCY}"),
    # A leading zero or a long run of digits marks an identifier, such as a postcode or an ISBN.
    FieldType.NUMBER: regex.compile(
        r"[-−+]?(?!0\d)(?:\d{1,9}(?:[.,]\d+)?|\d{1,3}([., ])\d{3}(?:\1\d{3})?(?:(?!\1)[.,]\d+)?)"
    ),
}


def detect_type(texts: Iterable[str]) -> FieldType:
    """The type that most of the texts look like. It goes by shape alone, so it is cheap."""
    sample = list(islice(filter(None, texts), DETECTION_SAMPLE))
    for kind, shape in _SHAPES.items():
        fitting = sum(1 for text in sample if shape.fullmatch(text))
        if fitting and fitting >= DETECTION_SHARE * len(sample):
            return kind
    return FieldType.TEXT
