from datetime import UTC, datetime

import pytest

from studio.engine import StudioError
from studio.schedules import timing


@pytest.mark.parametrize(
    ("when", "cron"),
    [
        ("every morning", "0 7 * * *"),
        ("Daily", "0 7 * * *"),
        ("every day at 6:30", "30 6 * * *"),
        ("Every day at 12 a.m.", "0 0 * * *"),
        ("every night at 11", "0 23 * * *"),
        ("every night at 2", "0 2 * * *"),
        ("every morning and evening", "0 7,19 * * *"),
        ("weekdays at 6:30 and 6pm", "30 6 * * 1-5\n0 18 * * 1-5"),
        ("Mondays and Thursdays at noon", "0 12 * * 1,4"),
        ("from Friday to Monday at 9", "0 9 * * 0,1,5,6"),
        ("weekly", "0 7 * * 1"),
        ("every week on Wed", "0 7 * * 3"),
        ("on the 1st and 15th of each month at 8", "0 8 1,15 * *"),
        ("the last day of the month at midnight", "0 0 L * *"),
        ("monthly", "0 7 1 * *"),
        ("every minute", "* * * * *"),
        ("every 15 minutes on weekends", "*/15 * * * 0,6"),
        ("every 120 min", "0 */2 * * *"),
        ("hourly", "0 * * * *"),
        ("@daily", "0 0 * * *"),
        (" 30  6 * * MON-FRI", "30 6 * * MON-FRI"),
    ],
)
def test_words_and_cron(when, cron):
    assert timing.read(when, "UTC").cron == cron


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ("every day except Sunday", "“except” is not understood"),
        ("every other day", "by the calendar"),
        ("every 2 weeks", "by the calendar"),
        ("every 7 minutes", "must divide"),
        ("every 0 hours", "must divide"),
        ("every hour from 9 and 17", "either one interval"),
        ("the first Monday of the month", "either weekdays or days"),
        ("at 25:00", "not a time of day"),
        ("every", "Say when"),
        ("61 * * * *", "Bad minute"),
        ("0 0 30 2 *", "Bad day-of-month"),
        ("* * * * * *", "five parts"),
    ],
)
def test_nothing_is_guessed(when, cause):
    with pytest.raises(StudioError, match=cause):
        timing.read(when, "UTC")


def test_a_time_zone_is_a_name():
    with pytest.raises(StudioError, match="Europe/Berlin"):
        timing.read("daily", "../../etc/passwd")


def test_a_daily_time_comes_once_when_the_clocks_change():
    nightly = timing.read("every day at 2:30", "Europe/Berlin")

    def after(*moment):
        times = nightly.upcoming(datetime(*moment, tzinfo=UTC), 2)
        return [f"{each:%d %H:%M}" for each in times]

    assert after(2027, 3, 27, 12) == ["28 01:00", "29 00:30"]  # The 28th has no 2:30.
    assert after(2027, 10, 30, 12) == ["31 00:30", "01 01:30"]  # The 31st has two.
    assert after(2027, 10, 31, 1, 10) == ["01 01:30", "02 01:30"]  # Between those two.
