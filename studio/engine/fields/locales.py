"""What a locale says about numbers, currencies and dates, from the Unicode CLDR through Babel."""

from dataclasses import dataclass
from functools import lru_cache

from studio.engine.errors import ExtractorError


@dataclass(frozen=True)
class Conventions:
    language: str
    decimal_mark: str
    date_order: str
    """Such as "DMY"."""
    currencies: dict[str, str]
    """The codes of the territory's currencies, by their local symbols."""


@lru_cache(maxsize=64)
def conventions(locale: str) -> Conventions:
    """Raises ExtractorError for a locale that is not known, so it serves to check one too."""
    # Babel is slow to load, and most extractors have no locale.
    from babel import Locale, UnknownLocaleError, numbers

    try:
        known = Locale.parse(locale.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise ExtractorError(
            f"{locale!r} is not a known locale. Give a language and region, such as en-GB or de-DE."
        ) from None
    short_date = known.date_formats["short"].pattern.upper()
    codes = numbers.get_territory_currencies(known.territory) if known.territory else []
    return Conventions(
        language=known.language,
        decimal_mark=numbers.get_decimal_symbol(known),
        date_order="".join(sorted("DMY", key=short_date.find)),
        currencies={numbers.get_currency_symbol(code, known): code for code in codes},
    )
