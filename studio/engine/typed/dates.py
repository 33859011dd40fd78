"""Dates, as ISO 8601. "13/02/2024" can be read one way only; "01/02/2024" needs a locale."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from studio.engine.typed.locales import conventions
from studio.engine.typed.problem import ValueProblemError

# The library's time grows with the text, and no date is longer than this.
MAX_LENGTH = 80
# Without a locale, month names are looked up in these languages, whose names do not clash.
LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "ru", "ja", "zh")
ORDERS = ("DMY", "MDY", "YMD")

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?")
_NUMERIC = re.compile(r"(?<![\d:])(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_LABEL = re.compile(r"^[^\d:]+: ")


def _in_order(parts: tuple[str, ...], order: str) -> date | None:
    year, month, day = (parts[order.index(letter)] for letter in "YMD")
    with suppress(ValueError):
        layout = "%Y %m %d" if len(year) > 2 else "%y %m %d"
        return datetime.strptime(f"{year} {month} {day}", layout).date()
    return None


def _numeric(parts: tuple[str, ...], locale: str | None) -> date:
    readings = {order: day for order in ORDERS if (day := _in_order(parts, order))}
    if locale and len(parts[0]) <= 2:
        # A date against the locale's order casts doubt on those that happen to fit it.
        order = conventions(locale).date_order
        if order not in readings:
            raise ValueProblemError(f"not a date as {locale} writes them")
        return readings[order]
    days = sorted(set(readings.values()))
    if not days:
        raise ValueProblemError("not a date")
    if len(days) > 1:
        options = " or ".join(map(str, days))
        raise ValueProblemError(f"ambiguous, as it could be {options}: set the locale")
    return days[0]


@lru_cache(maxsize=4096)
def _in_words(text: str, locale: str | None) -> date:
    from dateparser import parse  # Slow to load, and numeric dates do without it.
    from dateparser.data.languages_info import language_order

    if not _YEAR.search(text):
        raise ValueProblemError("not a date with a day, a month and a four-digit year")
    languages = [conventions(locale).language, "en"] if locale else LANGUAGES
    found = parse(
        _LABEL.sub("", text).strip("()[] "),
        languages=[language for language in languages if language in language_order],
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    if found is None:
        raise ValueProblemError("not a date with a day, a month and a year")
    return found.date()


def parse_date(text: str, locale: str | None) -> str:
    """The calendar day that the page shows. A time of day is left to the value's text."""
    if len(text) > MAX_LENGTH:
        raise ValueProblemError("too long for a date: pick it out with a clean-up pattern")
    if _ISO.fullmatch(text):
        return _numeric(tuple(text[:10].split("-")), None).isoformat()
    found = list(_NUMERIC.finditer(_YEAR_FIRST.sub(r"\1-\2-\3 ", text)))
    if len(found) > 1:
        raise ValueProblemError("more than one date: pick one with a clean-up pattern")
    if found:
        return _numeric(found[0].group(1, 3, 4), locale).isoformat()
    if not any(character.isalpha() for character in text):
        raise ValueProblemError("not a date")
    return _in_words(text, locale).isoformat()
