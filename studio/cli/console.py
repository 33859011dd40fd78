"""Standard error: notes and progress bars."""

import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

SOME_PAGES_FAILED = 3
"""The exit status when the output is complete, but something in it needs a look."""

# Work that ends sooner than this shows no bar, and so does not wait for rich to load.
BAR_DELAY_SECONDS = 0.3
MAX_LISTED = 20

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

T = TypeVar("T")


def harmless(text: str) -> str:
    """Text from a page, without the control characters that would drive a terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def note(message: str) -> None:
    print(harmless(message), file=sys.stderr)


def note_some(messages: Sequence[str]) -> None:
    for message in messages[:MAX_LISTED]:
        note(message)
    if len(messages) > MAX_LISTED:
        note(f"... and {len(messages) - MAX_LISTED:,} more.")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Bar(AbstractContextManager["Bar"]):
    """A progress bar, shown on a terminal once the work has proved long."""

    def __init__(self, activity: str, *, visible: bool = True) -> None:
        self._activity = activity
        self._display: Progress | None = None
        self._state: tuple[float | None, str] = (None, "")
        # A timer, since one step of the work may take long and report nothing meanwhile.
        self._timer = threading.Timer(BAR_DELAY_SECONDS, self._show)
        if visible and sys.stderr.isatty():
            self._timer.start()

    def __exit__(self, *exception: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        if self._display:
            self._display.stop()

    def update(self, fraction: float | None, detail: str) -> None:
        """A fraction of None says that the end is not known."""
        self._state = fraction, detail
        self._draw()

    def track(self, pages: Iterable[T], total: int) -> Iterator[T]:
        for done, page in enumerate(pages, 1):
            self.update(done / total, f"{done:,} of {total:,} pages")
            yield page

    def _draw(self) -> None:
        if display := self._display:
            fraction, detail = self._state
            total = None if fraction is None else 1
            display.update(display.task_ids[0], total=total, completed=fraction, description=detail)

    def _show(self) -> None:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            self._activity,
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        display.add_task("", total=None)
        self._display = display
        self._draw()
        display.start()
