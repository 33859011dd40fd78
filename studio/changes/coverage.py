"""Whether a record that is no longer found is gone.

Its own page must have been read beyond doubt, or be gone itself. On a list that is not enough,
since records move from page to page: every other page must have been seen since, and read too.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from studio.changes.models import Comparison
from studio.changes.reading import NOT_RUN, Listed, Read, SetReader
from studio.changes.records import Record, shown
from studio.pagesets.models import Batch
from studio.pagesets.reports import Report, count_pages

# A lost page that has no row of the table is given up after this long: a dead link to a next page,
# say. One that has rows is waited for until an editor gives it up.
PATIENCE = timedelta(days=7)


class Coverage:
    """What is known of each of the root set's pages. Times are those of batches, in seconds.

    A page is lost if it failed, or may have records that could not be read.
    """

    def __init__(
        self, reader: SetReader, key: Sequence[str], earliest: float, previous: Comparison
    ) -> None:
        """Pages that were last seen at `earliest` or before count as equally old."""
        self._key, self._previous = key, previous
        batches = reader.page_set.batches.filter(created_at__lt=reader.until)
        self.newest = batches.filter(pages__isnull=False).first()
        self.report = Report.of(last.report) if (last := batches.first()) else Report()
        self._now = self.newest.created_at.timestamp() if self.newest else 0
        deadline = self._now - PATIENCE.total_seconds()
        self._given_up = {name for name, at in previous.lost.items() if at and at <= deadline}
        self._given_up.update(previous.given_up)
        failed = [each["name"] for each in self.report.failed.files]
        saved_as = {page.url: page.name for page in reader.pages if "://" not in page.name}
        self._lost = dict.fromkeys(saved_as.get(name, name) for name in failed)
        dropped = self._given_up.intersection(self._lost)
        self._failed = self.report.failed.count - len(dropped)
        self.pages = [page for page in reader.pages if page.name not in dropped]
        self.seen = dict.fromkeys((page.name for page in self.pages), 0.0)
        names = {page.pk: page.name for page in self.pages}
        for pk, created_at in batches.values_list("pk", "created_at"):
            if not names or created_at.timestamp() <= earliest:
                break
            for page in Batch.pages.through.objects.filter(batch=pk).values_list("page", flat=True):
                if page in names:
                    self.seen[names.pop(page)] = created_at.timestamp()
        self._oldest = min(self.seen, key=self.seen.__getitem__, default="")
        self.faults: dict[str, str] = {}
        self.is_list = False
        self._hiding = ""
        self._with_rows: set[str] = set()
        self._links: dict[str, Record] = {}
        self._keyless: set[tuple[str, str]] = set()

    def add(self, page: Listed, read: Read) -> None:
        self.is_list = self.is_list or len(read.records) > 1
        if not read.fault:
            self._links |= {each.link: each for each in read.records if each.unsure}
        hides = read.obscured is None or not read.obscured.isdisjoint(self._key)
        if hides and read.fault != NOT_RUN:
            self._lost[page.name] = None
            if page.name in self._given_up:
                return
        if read.records and page.name in self._lost:
            self._with_rows.add(page.name)
        if read.fault:
            self.faults[page.name] = read.fault
        if hides:
            self._hiding = self._hiding or f"{page.name}, which {read.fault}"

    def add_missing(self, record: Record) -> None:
        self._with_rows.add(record.page)

    def add_keyless(self, record: Record) -> None:
        self._keyless.update(self._values(record))

    def _values(self, record: Record) -> list[tuple[str, str]]:
        cells = record.cells.items()
        return [(field, repr(shown(cell))) for field, cell in cells if field not in self._key]

    def is_stale(self, page: str, since: float) -> bool:
        """Whether other pages have come since then, and this one has not."""
        return self.seen.get(page, self._now) <= since < self._now

    @property
    def is_incomplete(self) -> bool:
        return bool(self._failed or self.report.is_cut)

    def lost(self) -> dict[str, float | None]:
        """The list's pages that are waited for. `Comparison.lost` explains the values."""
        return {
            name: None if name in self._with_rows else self._previous.lost.get(name) or self._now
            for name in self._lost
            if self.is_list and name not in self._given_up
        }

    def given_up(self) -> list[str]:
        """A page that has been read again is not among them, so its next failure is waited out."""
        return [name for name in self._lost if name in self._given_up]

    def is_unread(self, record: Record) -> bool:
        """Whether it has not been looked for, as its page or its detail page has yet to be run."""
        linked = self._links.get(record.link)
        return self.faults.get(record.page) == NOT_RUN or bool(linked and linked.waits)

    def why_not_gone(self, record: Record, since: float) -> str:
        """Empty if it is gone. `since` is when it was last found."""
        if fault := self.faults.get(record.page):
            return f"Its page, {record.page}, {fault}."
        if linked := self._links.get(record.link):
            return linked.reason
        values = self._values(record)
        if 2 * sum(each in self._keyless for each in values) > len(values):
            return "A record with most of its values has no key."
        if not self.is_list:
            return ""
        if self._hiding:
            return f"It may have moved to {self._hiding}."
        if self.is_stale(self._oldest, since):
            return f"It may have moved to {self._oldest}, which has not come again."
        if self.is_incomplete:
            return "It may be on a page that was not fetched."
        if self.report.has_moved and not self._was_missed_twice(since):
            return "The list changed while it was being fetched, so the next fetch must agree."
        return ""

    def _was_missed_twice(self, since: float) -> bool:
        before = self._previous.pages_at
        return before is not None and since < before.timestamp() < self._now

    def warnings(self, since: float) -> Iterator[str]:
        if failed := self._failed:
            yield f"{count_pages(failed)} failed, so what was read there before stands."
        elif self.report.is_cut:
            yield "The fetch did not reach every page, so what was read there before stands."
        elif stale := sum(self.is_stale(page, since) for page in self.seen):
            yield (
                f"The newest batch lacks {count_pages(stale)}, so what was read there before "
                "stands. If the site no longer has them, mark them as gone on the Pages tab."
            )
        for fault in dict.fromkeys(self.faults.values()):
            pages = [name for name, own in self.faults.items() if own == fault]
            more = f", like {len(pages) - 1:,} more" * (len(pages) > 1)
            yield f"The page {pages[0]}{more}{',' * bool(more)} {fault}, and proves no change."
