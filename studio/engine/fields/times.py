"""The time of day beside a date, with its zone: "3:30 pm EST"."""

from datetime import UTC, date, datetime, time, timezone, tzinfo
from functools import lru_cache, partial
from zoneinfo import ZoneInfo, available_timezones

import regex

from studio.engine.fields.locales import Locale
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


class Clock:
    """Finds and reads the times of one locale."""

    def __init__(self, locale: Locale) -> None:
        self._locale, self._halves = locale, _HALF_DAYS | locale.half_days
        if locale.language == "de":
            del self._halves["am"]  # "12:30 am 3. März" is at noon.
        self.find = regex.compile(_PATTERN, regex.IGNORECASE, halves=list(self._halves)).search
        self._zones = lru_cache(self._zones_named)

    def on(self, day: date, found: regex.Match[str]) -> datetime:
        hour, text = int(found["hour"]), found.string
        if (half := found["half"]) and hour <= 12:
            hour = hour % 12 + self._halves.get(half.casefold(), 0)
        clock = time.fromisoformat(f"{hour:02}:{found['minute'] or '00'}:{found['second'] or '00'}")
        moment = datetime.combine(day, clock)
        if found["sign"] == "-" and not (
            found["second"] or found["zone"] or regex.search(r"\dT", text)
        ):
            raise ValueProblemError("it may give two times, as 10:00-12:00 does: pick one of them")
        if digits := found["offset"]:
            sign = "+" if found["sign"] == "+" else "-"
            return datetime.fromisoformat(
                f"{moment}{sign}{'0' * (len(digits.replace(':', '')) % 2)}{digits}"
            )
        if name := found["zone"]:
            zones = [UTC] if name in ("Z", "UTC") else self._zones(name, day.year)
            if len({zone.utcoffset(moment) for zone in zones}) != 1:
                raise ValueProblemError(
                    f"the time zone {name!r} is ambiguous or unknown in this locale"
                )
            return moment.replace(tzinfo=zones[0])
        if _ZONE_IN_WORDS.search(text) or any(map(text.count, self._locale.zone_names)):
            raise ValueProblemError("its time zone is given in words")
        return moment

    def _zones_named(self, name: str, year: int) -> list[tzinfo]:
        """CST is in Chicago and in China, so the locale's zones come first."""
        from babel.core import get_global
        from babel.dates import get_timezone_name

        short = partial(get_timezone_name, width="short", locale=self._locale.cldr)
        every = available_timezones()
        own = get_global("territory_zones").get(self._locale.territory or "", ())
        for keys in (every.intersection(own), every):
            zones = list(map(ZoneInfo, keys))
            seasons = (datetime(year, month, 1, tzinfo=zone) for zone in zones for month in (1, 7))
            offsets = {at.utcoffset() for at in seasons if name in (at.tzname(), short(at))}
            found: list[tzinfo] = [timezone(offset) for offset in offsets if offset is not None]
            if found := found or [zone for zone in zones if short(zone) == name]:  # ET, all year.
                break
        return found
