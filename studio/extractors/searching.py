"""Finding the groups that have a text among their values, on any page of a set."""

import html
import re
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from studio.engine import Page, StudioError, Value
from studio.engine.page import collapse
from studio.engine.rules import Template, group_values
from studio.extractors import drafts
from studio.extractors.desk import Desk
from studio.pagesets import services as stored_pages
from studio.pagesets.models import PageSet

# Someone is waiting, so a large set is searched in stretches.
SECONDS_A_STRETCH = 0.5
_TAG, _WORD = re.compile(r"<[^<>]*>"), re.compile(r"[a-z0-9]+")


class Hit(NamedTuple):
    page: int
    page_name: str
    value: Value


@dataclass
class Search:
    pages: int
    searched: int
    hits: list[Hit] = field(default_factory=list)
    """The first of each group."""


def search(page_set: PageSet, desk: Desk, text: str, offset: int = 0) -> Search:
    """From the page at `offset` on, for as long as one stretch lasts."""
    template, wanted = drafts.extractor_of(page_set, desk).template, collapse(text).casefold()
    ids = stored_pages.ids(page_set.pages.all())
    found, hits = Search(len(ids), len(ids)), dict[str, Hit]()
    end = monotonic() + SECONDS_A_STRETCH
    for searched, stored in enumerate(
        stored_pages.load(ids[offset:] if wanted else ()), offset + 1
    ):
        for value in _values_with(wanted, template, stored.to_engine()):
            hits.setdefault(value.group, Hit(stored.pk, stored.name, value))
        if monotonic() > end:
            found.searched = searched
            break
    found.hits += hits.values()
    return found


def _values_with(wanted: str, template: Template, page: Page) -> list[Value]:
    try:
        values = group_values(template, page) if _may_have(page.source, wanted) else []
    except StudioError:  # A page that cannot be read has no values.
        return []
    return [value for value in values if wanted in value.text.casefold()]


def _may_have(source: str, wanted: str) -> bool:
    """Reading all groups is slow. Only ASCII words are looked for: others may be escaped."""
    folded = source.casefold()
    if not (missing := [word for word in _WORD.findall(wanted) if word not in folded]):
        return True
    text = collapse(html.unescape(_TAG.sub("", source))).casefold()
    return all(word in text for word in missing)
