"""When a schedule is due. Plain words become cron lines, and cronsim does the calendar.

    weekdays at 6:30 and 6 pm   ->   30 6 * * 1,2,3,4,5   and   0 18 * * 1,2,3,4,5

Each phrase that is understood is taken out of the text. A word that is left over is refused, since
a schedule that ignored "except" or "other" would run at times that nobody asked for.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from studio.engine import StudioError

EXAMPLES = "Write it like “every weekday at 6:30” or “every 2 hours”, or as cron: “30 6 * * 1-5”."
HOUR_OF = {"morning": 7, "afternoon": 15, "evening": 19, "night": 2}
DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]

_DAY = r"(?:(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:days?)?)"
_SYNONYMS = {
    r"@?hourly": "every hour",
    r"@daily|@midnight": "every day at 0:00",
    r"@weekly": "sunday at 0:00",
    r"@monthly": "1st at 0:00",
    r"daily": "every day",
    r"nightly": "every night",
    r"weekly": "week",
    r"monthly": "month",
    r"each": "every",
    r"noon|midday": "12 pm",
    r"midnight": "12 am",
    r"(?:week|work|working |business )days?": "mon-fri",
    r"weekends?": "sat sun",
    r"first(?= day| of)": "1st",
}
_FILLERS = {"every", "day", "days", "at", "on", "and", "the", "of", "in", "from", "o'clock"}


@dataclass(frozen=True)
class Timing:
    cron: str
    """A line for each minute of the hour at which it is due. Most have one."""
    time_zone: str

    def after(self, moment: datetime) -> datetime:
        local = moment.astimezone(ZoneInfo(self.time_zone))
        # In the hour that the clocks repeat, cronsim can give a time that has passed already.
        times = (
            next(due for each in CronSim(line, local) if (due := each.astimezone(UTC)) > moment)
            for line in self.cron.splitlines()
        )
        return min(list(times))

    def upcoming(self, moment: datetime, count: int) -> list[datetime]:
        return [moment := self.after(moment) for _ in range(count)]

    @property
    def meaning(self) -> str:
        lines = self.cron.splitlines()
        return "; ".join(CronSim(line, datetime.now(UTC)).explain() for line in lines)


def read(when: str, time_zone: str) -> Timing:
    if time_zone not in available_timezones():
        raise StudioError(f"No time zone is named {time_zone!r}. Write it like Europe/Berlin.")
    is_cron = re.match(r"[\d*][\d*,/-]*\s+[\d*][\d*,/-]*\s+[\d*L]", when.strip())
    lines = [" ".join(when.split())] if is_cron else _Words(when).cron()
    for line in lines:
        if len(line.split()) != 5:
            raise StudioError("Cron has five parts: minute, hour, day, month and weekday.")
        try:
            next(CronSim(line, datetime.now(UTC)))
        except CronSimError as error:
            raise StudioError(f"{error} in the cron line “{line}”.") from None
        except StopIteration:
            raise StudioError(f"The time “{line}” never comes.") from None
    return Timing("\n".join(lines), time_zone)


class _Words:
    def __init__(self, when: str) -> None:
        self._text = when.lower().replace(",", " ").replace("–", "-").strip(" .")
        for word, meaning in _SYNONYMS.items():
            self._text = re.sub(rf"(?<!\w)(?:{word})\b", meaning, self._text)

    def _take(self, phrase: str) -> list[re.Match[str]]:
        pattern = re.compile(rf"\b(?:{phrase})(?!\w)", re.ASCII)
        found = list(pattern.finditer(self._text))
        self._text = pattern.sub(" ", self._text)
        return found

    def cron(self) -> list[str]:
        is_daily = bool(self._take(r"every\s+day"))
        repeats = self._take(r"every\s+(?:(\d+)\s*)?(min(?:ute)?|hour)s?")
        if self._take(r"every\s+(?:\d+|other)\s+(?:day|week|month)s?"):
            raise StudioError("A schedule goes by the calendar. Name its weekdays or its dates.")
        dates, weekdays = self._dates(), self._weekdays()
        if dates and weekdays:
            raise StudioError("Name either weekdays or days of the month.")
        times = self._times()
        if unknown := [word for word in self._text.split() if word not in _FILLERS]:
            raise StudioError(f"“{unknown[0]}” is not understood. {EXAMPLES}")
        days = f"{dates or '*'} * {weekdays or '*'}"
        if repeats:
            if times or len(repeats) > 1:
                raise StudioError(f"Give either one interval or times of day. {EXAMPLES}")
            return [f"{_interval(int(repeats[0][1] or 1), repeats[0][2])} {days}"]
        if not (times or dates or weekdays or is_daily):
            raise StudioError(f"Say when. {EXAMPLES}")
        hours = defaultdict(list)
        for hour, minute in sorted(times or {(HOUR_OF["morning"], 0)}):
            hours[minute].append(str(hour))
        return [f"{minute} {','.join(each)} {days}" for minute, each in hours.items()]

    def _dates(self) -> str:
        dates = [each[1] for each in self._take(r"(\d\d?)(?:st|nd|rd|th)")]
        dates += ["L" for _ in self._take(r"last\s+day")]
        is_monthly = bool(self._take("month"))
        return ",".join(dates or ["1"] * is_monthly)

    def _weekdays(self) -> str:
        days: set[int] = set()
        for span in self._take(rf"({_DAY})(?:\s*(?:-|to|through)\s*({_DAY}))?"):
            first, last = (DAYS.index(name[:3]) for name in (span[1], span[2] or span[1]))
            days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
        is_weekly = bool(self._take("week"))
        listed = ",".join(map(str, sorted(days or [1] * is_weekly)))
        return listed.replace("1,2,3,4,5", "1-5")

    def _times(self) -> set[tuple[int, int]]:
        parts = [each[1] for each in self._take(rf"({'|'.join(HOUR_OF)})s?")]
        clocks = self._take(r"(\d\d?)(?:[:.](\d\d))?\s*(?:([ap])\.?m\.?)?")
        if clocks and len(parts) > 1:
            raise StudioError("Write several times with am and pm, or by the 24-hour clock.")
        times = {_time(clock, "".join(parts)) for clock in clocks}
        return times or {(HOUR_OF[part], 0) for part in parts}


def _time(clock: re.Match[str], part_of_day: str) -> tuple[int, int]:
    hour, minute, half = int(clock[1]), int(clock[2] or 0), clock[3]
    if hour > (12 if half else 23) or minute > 59:
        raise StudioError(f"“{clock[0].strip()}” is not a time of day.")
    if not half and 0 < hour <= 12 and part_of_day not in ("", "morning"):
        # "Every night at 11" is before midnight, and "every night at 2" after it.
        half = "a" if part_of_day == "night" and hour % 12 < 6 else "p"
    return (hour % 12 + 12 * (half == "p") if half else hour), minute


def _interval(count: int, unit: str) -> str:
    """The minute and the hour of a cron line."""
    minutes = count * 60 if unit == "hour" else count
    step, whole = (minutes, 60) if minutes < 60 else (minutes / 60, 24)
    if not step or step % 1 or whole % step:
        raise StudioError("An interval must divide an hour or a day: 20 minutes, or 6 hours.")
    every = "*" if step == 1 else f"*/{step:.0f}"
    return f"{every} *" if minutes < 60 else f"0 {every}"
