"""What a locale says about numbers, currencies and dates, from the Unicode CLDR through Babel."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

from studio.engine.errors import ExtractorError

_DIGIT = regex.compile(r"(?![0-9])\d")
_ARABIC_MARKS = str.maketrans("٫٬،", ".',")
_RAISED = regex.compile(r"(?<!\^)[⁰¹²³⁴-⁹⁻]+")
_UNIT_POWER = regex.compile(r"(?<=[a-z])\^?[²³]|(?<=m|ft|in)\^[23]\b")
_UNSEEN = regex.compile(r"\p{Cf}|\^?\[\w{1,3}\]")


@dataclass(frozen=True)
class Conventions:
    language: str
    territory: str
    decimal_mark: str
    date_order: str
    """Such as "DMY"."""
    currencies: dict[str, str]
    """The codes of the territory's currencies, by their local symbols."""
    multipliers: dict[str, int]
    """The power of ten that each word stands for: 6 for "млн"."""
    half_days: dict[str, int]
    """The hours that each word adds to a time: 12 for "pm"."""
    months: dict[str, int]
    zone_names: tuple[str, ...]


def plain(text: str) -> str:
    """With ASCII digits, "^" before raised ones (10^6), and without footnote marks such as [3]."""
    text = _RAISED.sub(r"^\g<0>", _UNIT_POWER.sub("sq", _UNSEEN.sub("", text)))
    text = unicodedata.normalize("NFKC", text).translate(_ARABIC_MARKS)
    return _DIGIT.sub(lambda digit: str(int(digit[0])), text)


@lru_cache(maxsize=256)
def conventions(locale: str) -> Conventions:
    """Raises ExtractorError for a locale that is not known, so it serves to check one too."""
    # Babel is slow to load, and most extractors have no locale.
    from babel import Locale, UnknownLocaleError, dates, numbers

    try:
        known = Locale.parse(locale.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise ExtractorError(
            f"{locale!r} is not a known locale. Give a language and region, such as en-GB or de-DE."
        ) from None
    short_date = known.date_formats["short"].pattern.upper()
    codes = numbers.get_territory_currencies(known.territory) if known.territory else []
    halves = dates.get_period_names("abbreviated", "format", known)
    return Conventions(
        language=known.language,
        territory=known.territory or "",
        decimal_mark=numbers.get_decimal_symbol(known),
        date_order="".join(sorted("DMY", key=short_date.find)),
        currencies={plain(numbers.get_currency_symbol(c, known)).strip("."): c for c in codes},
        multipliers={  # The form of 10000000 is "00 млн".
            word: len(size) - form.pattern.partition(";")[0].count("0")
            for style in known.compact_decimal_formats.values()
            for forms in style.values()
            for size, form in sorted(forms.items(), reverse=True)
            if "0" in form.pattern
            and (word := plain(form.pattern.partition(";")[0]).strip("0'.॰ ").casefold())
        },
        half_days={plain(halves["am"]).casefold(): 0, plain(halves["pm"]).casefold(): 12},
        months={
            plain(name).strip(".").casefold(): month
            for width in ("wide", "abbreviated")
            for month, name in known.months["format"][width].items()
        },
        zone_names=tuple(
            plain(name)
            for zone in known.meta_zones.values()
            for name in zone.get("long", {}).values()
        ),
    )
