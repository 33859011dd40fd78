"""Reading from a fetched page the links to go on by."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from studio.engine import Extractor, Page, Status, Value
from studio.engine.fields import ValueProblemError, parse_url
from studio.extractors import drafts
from studio.net import FetchError, normalise
from studio.net.visits import Visit
from studio.pagesets.models import PageSet
from studio.runs import versions
from studio.sources.models import Follow, Source
from studio.sources.paging import next_page


@dataclass
class Links:
    leads: list[Visit] = field(default_factory=list)
    is_in_doubt: bool = False
    """Whether the page may have links that are not among the leads."""
    is_empty: bool = False
    """Whether the extractor found no record on it."""
    digest: str = ""
    """The same for two pages with the same bytes, or the same list of records."""


class Reader:
    """The links of one page set's pages."""

    def __init__(self, page_set_id: int, source: Source) -> None:
        self._place = page_set_id
        follows = Follow.objects.filter(page_set=page_set_id)
        self._targets = dict(follows.values_list("field__name", "target"))
        self._onward = [name for name, target in self._targets.items() if target == page_set_id]
        is_start = page_set_id == source.page_set_id
        self._finds_next = is_start and source.follows_next and not self._onward
        self.is_paged = self._finds_next or bool(self._onward)
        self.leads_on = self.is_paged or bool(self._targets)

    @cached_property
    def _extractor(self) -> Extractor | None:
        """The published version or else the draft, if it has a label for each of the links."""
        page_set = PageSet.objects.get(pk=self._place)
        version = versions.current(page_set)
        if version and self._can_read(published := versions.in_todays_names(version)):
            return published
        if (draft := drafts.find_draft(page_set)) and self._can_read(
            served := drafts.served(draft)
        ):
            return served
        return None

    def _can_read(self, extractor: Extractor) -> bool:
        filled = versions.filled_columns(extractor)
        return bool(filled) and set(self._targets) <= set(filled)

    def has_same_records(self, page: Page, other: Page) -> bool:
        extractor = self._extractor
        return not extractor or extractor.extract(page).records == extractor.extract(other).records

    def read(self, page: Page) -> Links:
        links = Links(digest=page.sha256)
        if self._finds_next and (found := next_page(page)):
            with suppress(FetchError):
                links.leads.append(Visit(normalise(found), place=self._place))
        if (extractor := self._extractor) is None:
            links.is_in_doubt = bool(self._targets)
            return links
        extraction = extractor.extract(page)
        links.is_empty = not extraction.rows
        links.is_in_doubt = extraction.status is Status.REJECTED or any(
            doubt.field in self._targets for doubt in extraction.doubted
        )
        for name, target in self._targets.items():
            values = (value for row in extraction.rows for value in row.get(name, ()))
            urls = dict.fromkeys(_address(value, page) for value in values)
            links.leads += (Visit(url, place=target) for url in urls if url)
        kept = [ascii([r[n] for n in r if n not in self._onward]) for r in extraction.records]
        # Records that differ from each other tell their page, whatever else on it changes.
        if len(set(kept)) > 1:
            links.digest = hashlib.sha256("".join(kept).encode()).hexdigest()
        return links


def _address(value: Value, page: Page) -> str | None:
    with suppress(ValueProblemError, FetchError):
        return normalise(
            value.typed if isinstance(value.typed, str) else parse_url(value.text, page)
        )
    return None


def reached_from(source: Source) -> list[int]:
    """The page sets that a fetch can come to, the source's own first."""
    follows = Follow.objects.filter(page_set__project=source.page_set.project_id)
    pairs, reached = list(follows.values_list("page_set", "target")), [source.page_set_id]
    for each in reached:
        reached += {target for start, target in pairs if start == each and target not in reached}
    return reached
