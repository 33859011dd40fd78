"""The time of day beside a date, with its zone: "3:30 pm EST"."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

import regex

from studio.engine.fields.locales import conventions
from studio.engine.fields.problem import ValueProblemError

_HALF_DAYS = dict.fromkeys(["am", "a.m.", "a.m", "a. m.", "午前", "上午", "오전", "凌晨"], 0)
_HALF_DAYS |= dict.fromkeys(["pm", "p.m.", "p.m", "p. m.", "午後", "下午", "오후", "晚上"], 12)
_PATTERN = (
    r"(?:(?<!\p{Latin})(?P<half>\L<halves>) ?)?(?<![\d/.])(?P<hour>\d\d?)"
    r"(?:(?:[:h]| h |[時时시点] ?)(?P<minute>\d\d)(?:[:分분] ?(?P<second>\d\d(?:[.,]\d+)?)|[分분])?"
    r"|(?:\.(?P<minute>\d\d))?(?= ?(?:[ap]\.?m|Uhr|uur)\b))(?!\d)"
    r"(?: ?(?P<half>\L<halves>)(?!\p{L}))?(?: ?(?:Uhr|uur|hrs?|h)\b)?"
    r"(?: ?\(?(?-i:(?P<zone>Z|\p{Lu}{2,5})(?!\p{L})))?"
    r"(?: ?(?P<sign>[-−+])(?P<offset>(?(zone)\d\d?|\d\d)(?::?\d\d)?)(?![\d./-]))?"
)
_ZONE_IN_WORDS = regex.compile(
    r"(?i)\w time\b|eastern|pacific|central|heure d|hora d|zeit|врем|мск|時間|时间"
)


@cache
def _pattern(locale: str | None) -> tuple[regex.Pattern[str], dict[str, int]]:
    halves = _HALF_DAYS | (conventions(locale).half_days if locale else {})
    if locale and conventions(locale).language == "de":
        del halves["am"]  # "12:30 am 3. März" is at noon.
    return regex.compile(_PATTERN, regex.IGNORECASE, halves=list(halves)), halves


@lru_cache(maxsize=256)
def _offset_of(name: str, year: int, locale: str | None) -> timedelta:
    """CST is in Chicago and in China, so the locale's own zones are asked first."""
    from babel.core import get_global

    known = available_timezones()
    own = get_global("territory_zones").get(conventions(locale).territory, ()) if locale else ()
    for zones in (known.intersection(own), known):
        seasons = (datetime(year, m, 1, tzinfo=ZoneInfo(z)) for z in zones for m in (1, 7))
        if offsets := {moment.utcoffset() for moment in seasons if moment.tzname() == name}:
            break
    if len(offsets) != 1:
        raise ValueProblemError(f"the time zone {name!r} is ambiguous or unknown: set the locale")
    return offsets.pop() or timedelta()


def find_time(text: str, locale: str | None) -> regex.Match[str] | None:
    return _pattern(locale)[0].search(text)


def with_time(day: date, found: regex.Match[str], locale: str | None) -> datetime:
    hour, zone = int(found["hour"]), None
    if found["sign"] == "-" and not (found["second"] or found["zone"] or "T" in found.string):
        raise ValueProblemError("it may give two times, as 10:00-12:00 does: pick one of them")
    if half := found["half"]:
        hour = hour if hour > 12 else hour % 12 + _pattern(locale)[1].get(half.casefold(), 0)
    with suppress(ValueError):
        if found["offset"]:
            digits = found["offset"].replace(":", "")
            hours, minutes = divmod(int(digits) * (100 if len(digits) <= 2 else 1), 100)
            zone = timezone(
                timedelta(hours=hours, minutes=minutes) * (1 if found["sign"] == "+" else -1)
            )
        elif name := found["zone"]:
            zone = UTC if name in ("Z", "UTC") else timezone(_offset_of(name, day.year, locale))
        elif words := _ZONE_IN_WORDS.search(found.string):
            raise ValueProblemError(f"{words[0]!r} may be part of a time zone's name")
        clock = time.fromisoformat(f"{hour:02}:{found['minute'] or '00'}:{found['second'] or '00'}")
        return datetime.combine(day, clock, zone)
    raise ValueProblemError("not a time of day")
