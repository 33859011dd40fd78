"""Dates, as ISO 8601. "13/02/2024" can be read one way only; "01/02/2024" needs a locale."""

from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

import regex

from studio.engine.fields.locales import Locale, plain
from studio.engine.fields.problem import ValueProblemError
from studio.engine.fields.times import Clock

# A date may have a few words around it, but a paragraph that mentions one is not a date.
MAX_LENGTH = 80
# Without a locale, month names are looked up in these languages, whose names do not clash.
LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "ru", "ja", "zh")
ORDERS = ("DMY", "MDY", "YMD")
# Today's years in other calendars. The Persian ones end where the Islamic ones are recent.
PERSIAN_YEARS, BUDDHIST_YEARS, BUDDHIST_LEAD = range(1300, 1425), range(2400, 2700), 543
# A year outside these is likelier to be another calendar's than the Gregorian one's.
GREGORIAN_YEARS = range(1500, 2200)
# Where these are spoken, a short year, or for the last two any year, may be another calendar's.
_OTHER_CALENDARS = ("th", "fa", "ps", "ne", "am")

_NUMERIC = regex.compile(
    r"(?<![\d:])(?!(?<=\p{L})\d\d?\W\d\d?\W\d\d?\b)"  # Not the year of an era, as in H28.6.17.
    r"(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:]|\2\d)"
)
_YEAR_FIRST = regex.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_DAY = r"\b\d\d?\^?\p{L}{0,2}\.?"
_MONTH = r"(?:(?:de|of) )?\p{L}[\p{L}\p{M}.]{1,}(?: de| [พค]\.ศ\.| ماه)?"
_IN_WORDS = regex.compile(
    rf"{_DAY}[ /-]{_MONTH},?[ /-]\d{{4}}\b|{_MONTH} {_DAY},? \d{{4}}\b"
    rf"|\b\d{{4}}[,.]? {_MONTH} {_DAY}"
)
_ANOTHER_CALENDAR = "its year may be of another calendar than the Gregorian"


def _day(year: int, month: int, day: int, language: str) -> date:
    if language == "fa" and year in PERSIAN_YEARS:
        from persiantools.jdatetime import JalaliDate

        return JalaliDate(year, month, day).to_gregorian()  # type: ignore[no-untyped-call]
    if language == "th" and year in BUDDHIST_YEARS:
        year -= BUDDHIST_LEAD
    if year not in GREGORIAN_YEARS or language in _OTHER_CALENDARS[-2:]:
        raise ValueProblemError(_ANOTHER_CALENDAR)
    return date(year, month, day)


def _in_order(parts: tuple[str, ...], order: str, language: str) -> date | None:
    year, month, day = (parts[order.index(letter)] for letter in "YMD")
    with suppress(ValueError):
        if len(year) == 4 and len(day) <= 2:
            return _day(int(year), int(month), int(day), language)
        return datetime.strptime(f"{year} {month} {day}", "%y %m %d").date()
    return None


def _numeric(parts: tuple[str, ...], local: Locale | None) -> date:
    language, is_short = local.language if local else "", max(map(len, parts)) < 4
    if local and is_short and (language in _OTHER_CALENDARS or local.territory == "TW"):
        raise ValueProblemError(_ANOTHER_CALENDAR)
    readings = {order: day for order in ORDERS if (day := _in_order(parts, order, language))}
    if local and len(parts[0]) <= 2:
        # A date against the locale's order casts doubt on those that happen to fit it.
        if local.date_order not in readings:
            raise ValueProblemError(f"not a date as {local.name} writes them")
        return readings[local.date_order]
    days = sorted(set(readings.values()))
    if not days:
        raise ValueProblemError("not a date")
    if len(days) > 1:
        options = " or ".join(map(str, days))
        raise ValueProblemError(f"ambiguous, as it could be {options}: set the locale")
    return days[0]


class Dates:
    """Reads one field's dates."""

    def __init__(self, locale: Locale | None) -> None:
        self._locale, self._language = locale, locale or Locale("en")
        self._clock = Clock(self._language)
        self._in_words = lru_cache(maxsize=4096)(self._spelt_out)

    def read(self, text: str) -> str:
        """The day, and the time and zone where the page gives them."""
        if len(text) > MAX_LENGTH:
            raise ValueProblemError("too long for a date: pick it out with a clean-up pattern")
        text = _YEAR_FIRST.sub(r" \1-\2-\3 ", plain(text))
        if clock := self._clock.find(text):
            text = " ".join(f"{text[: clock.start()]} {text[clock.end() :]}".split())
        found = _NUMERIC.search(text) or _IN_WORDS.search(text)
        if not found:
            raise ValueProblemError("not a date with a day, a month and a year")
        if any(map(str.isdigit, text[: found.start()] + text[found.end() :])):
            raise ValueProblemError(
                "more than one date or number: pick one with a clean-up pattern"
            )
        try:
            if found.re is _NUMERIC:
                day = _numeric(found.group(1, 3, 4), self._locale)
            else:
                day = self._in_words(found[0])
            return (self._clock.on(day, clock) if clock else day).isoformat()
        except ValueError:
            raise ValueProblemError("not a date or time that exists") from None

    def _spelt_out(self, text: str) -> date:
        from dateparser import parse  # Slow to load, and numeric dates do without it.
        from dateparser.data.languages_info import language_order
        from persiantools.jdatetime import MONTH_NAMES_FA

        local = self._language
        day, year = sorted(map(int, regex.findall(r"\d+", text)))
        for word in text.replace("ي", "ی").split() if year in PERSIAN_YEARS else ():
            if word in MONTH_NAMES_FA:
                return _day(year, MONTH_NAMES_FA.index(word), day, "fa")
        if local.language == "th" and year in BUDDHIST_YEARS:
            year -= BUDDHIST_LEAD
        # A month's Gregorian name vouches for an early year, but Thai sites put it to their own.
        if year >= GREGORIAN_YEARS.stop:
            raise ValueProblemError(_ANOTHER_CALENDAR)
        # dateparser knows more spellings, but drops vowel marks, and so mixes up Thai months.
        for word in text.casefold().split():
            if month := local.months.get(word.strip(".,")):
                return date(year, month, day)
        languages = [local.language, "en"] if self._locale else LANGUAGES
        found: datetime | None = parse(
            text.replace("^", ""),
            languages=[each for each in languages if each in language_order and each != "th"],
            settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
        )
        if found is None or found.day != day:
            raise ValueProblemError("not a date, or one in a language other than the locale's")
        return date(year, found.month, day)
