"""What a locale says about numbers, currencies and dates, from the Unicode CLDR through Babel."""

import unicodedata
from functools import cached_property

import regex

from studio.engine.errors import ExtractorError

_DIGIT = regex.compile(r"(?![0-9])\d")
_ARABIC_MARKS = str.maketrans("٫٬،", ".',")
_RAISED = regex.compile(r"(?<!\^)[⁰¹²³⁴-⁹⁻]+")
_UNIT_POWER = regex.compile(r"(?<=[a-z])\^?[²³]|(?<=m|ft|in)\^[23]\b")
_UNSEEN = regex.compile(r"\p{Cf}|\^?\[\w{1,3}\]")


def plain(text: str) -> str:
    """With ASCII digits, "^" before raised ones (10^6), and without footnote marks such as [3]."""
    text = _RAISED.sub(r"^\g<0>", _UNIT_POWER.sub("sq", _UNSEEN.sub("", text)))
    text = unicodedata.normalize("NFKC", text).translate(_ARABIC_MARKS)
    return _DIGIT.sub(lambda digit: str(int(digit[0])), text)


class Locale:
    """Each of its tables is made when a value first needs it."""

    def __init__(self, name: str) -> None:
        """Raises ExtractorError for a locale that is not known, so it serves to check one too."""
        import babel  # Slow to load, and most extractors have no locale.

        try:
            self.cldr = babel.Locale.parse(name.replace("-", "_"))
        except (ValueError, babel.UnknownLocaleError):
            raise ExtractorError(
                f"{name!r} is not a known locale. Give a language and region, such as en-GB or "
                "de-DE."
            ) from None
        self.name, self.language, self.territory = name, self.cldr.language, self.cldr.territory

    @cached_property
    def decimal_mark(self) -> str:
        return "," if self.cldr.number_symbols["latn"]["decimal"] == "," else "."

    @cached_property
    def has_both_marks(self) -> bool:
        """South Africa's rule is a decimal comma, but its sites often write as English does."""
        return self.decimal_mark == "," != Locale(self.language).decimal_mark

    @cached_property
    def date_order(self) -> str:
        """Such as "DMY"."""
        return "".join(sorted("DMY", key=self.cldr.date_formats["short"].pattern.upper().find))

    @cached_property
    def currencies(self) -> dict[str, str]:
        """The codes of the territory's currencies, by their local symbols."""
        from babel.numbers import get_currency_symbol, get_territory_currencies

        codes = get_territory_currencies(self.territory) if self.territory else []
        return {plain(get_currency_symbol(code, self.cldr)).strip("."): code for code in codes}

    @cached_property
    def multipliers(self) -> dict[str, int]:
        """The power of ten that each word stands for: 6 for "млн"."""
        return {  # The form of 10000000 is "00 млн".
            word: len(size) - form.pattern.partition(";")[0].count("0")
            for style in self.cldr.compact_decimal_formats.values()
            for forms in style.values()
            for size, form in sorted(forms.items(), reverse=True)
            if "0" in form.pattern
            and (word := plain(form.pattern.partition(";")[0]).strip("0'.॰ ").casefold())
        }

    @cached_property
    def half_days(self) -> dict[str, int]:
        """The hours that each word adds to a time: 12 for "pm"."""
        halves = self.cldr.day_periods["format"]["abbreviated"]
        return {plain(halves["am"]).casefold(): 0, plain(halves["pm"]).casefold(): 12}

    @cached_property
    def months(self) -> dict[str, int]:
        return {
            plain(name).strip(".").casefold(): month
            for width in ("wide", "abbreviated")
            for month, name in self.cldr.months["format"][width].items()
        }

    @cached_property
    def zone_names(self) -> list[str]:
        zones = self.cldr.meta_zones.values()
        return [plain(name) for zone in zones for name in zone.get("long", {}).values()]
