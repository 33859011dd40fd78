"""Dates, as ISO 8601. "13/02/2024" can be read one way only; "01/02/2024" needs a locale."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from studio.engine.fields.locales import conventions
from studio.engine.fields.problem import ValueProblemError

# A date may have a few words around it, but a paragraph that mentions one is not a date.
MAX_LENGTH = 80
# Without a locale, month names are looked up in these languages, whose names do not clash.
LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "ru", "ja", "zh")
ORDERS = ("DMY", "MDY", "YMD")

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?")
_NUMERIC = re.compile(r"(?<![\d:])(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:]|\2\d)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_TIME = re.compile(r"\d\d?:\d\d[\d:.]*(?: ?[+-]\d\d:?\d\d)?")
_DAY, _MONTH = r"\b\d\d?[^\W\d]{0,2}\.?", r"(?:(?:de|of) )?[^\W\d]{3,}\.?(?: de)?"
_IN_WORDS = re.compile(
    rf"{_DAY}[ /-]{_MONTH},?[ /-]\d{{4}}\b|{_MONTH} {_DAY},? \d{{4}}\b|\b\d{{4}},? {_MONTH} {_DAY}"
)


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

    languages = [conventions(locale).language, "en"] if locale else LANGUAGES
    found: datetime | None = parse(
        text,
        languages=[language for language in languages if language in language_order],
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    if found is None:
        raise ValueProblemError("not a date, or one in a language other than the locale's")
    return found.date()


def parse_date(text: str, locale: str | None) -> str:
    """The calendar day that the page shows. A time of day is left to the value's text."""
    if len(text) > MAX_LENGTH:
        raise ValueProblemError("too long for a date: pick it out with a clean-up pattern")
    if _ISO.fullmatch(text):
        return _numeric(tuple(text[:10].split("-")), None).isoformat()
    text = _TIME.sub("", _YEAR_FIRST.sub(r"\1-\2-\3 ", text))
    found = _NUMERIC.search(text) or _IN_WORDS.search(text)
    if not found:
        raise ValueProblemError("not a date with a day, a month and a year")
    if any(map(str.isdigit, text[: found.start()] + text[found.end() :])):
        raise ValueProblemError("more than one date or number: pick one with a clean-up pattern")
    if found.re is _NUMERIC:
        return _numeric(found.group(1, 3, 4), locale).isoformat()
    return _in_words(found[0], locale).isoformat()
