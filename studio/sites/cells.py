"""What a draft gives for each field on a few of its pages."""

from collections.abc import Iterator, Sequence
from typing import Any

from studio.engine import Extraction, Status, Value
from studio.engine.evidence import looks_like
from studio.engine.features import evenly
from studio.engine.fields import format_typed
from studio.engine.limits import MB
from studio.extractors import drafts, evidence, proposing, records
from studio.extractors.evidence import Proposal
from studio.pagesets import services as pages
from studio.pagesets.models import Page, PageSet
from studio.projects.services import field_names

PAGES_READ = 8
SAMPLES = 3
OTHER_READINGS = 5
# About two seconds of work, for which someone waits.
BYTES_FOR_A_KIND = 1 * MB

Read = list[tuple[Page, Extraction]]


def of(page_set: PageSet) -> dict[str, Any]:
    draft = drafts.draft_of(page_set)
    extractor, empty = drafts.served(draft), evidence.said_empty(draft)
    newest_first = pages.ids(page_set.pages.order_by("-pk")) if extractor.is_labelled else []
    chosen = evenly(newest_first, PAGES_READ)
    read = [
        (page, records.as_answered(extractor, page.to_engine(), empty))
        for page in pages.load(sorted(chosen))
    ]
    names = field_names(page_set.project)
    by_field = {key: _cell(name, read) for key, name in names.items()}
    for key, note in proposing.notes(draft).items():
        if cell := by_field.get(key):
            given = {
                (page.pk, proposing.quoted(value.text))
                for page, found in read
                for row in found.rows
                for value in row.get(names[key], ())
            }
            others = [*cell["others"], *_candidates(page_set, note, cell["samples"], given)]
            cell["others"] = list({o["text"]: o for o in others}.values())[:OTHER_READINGS]
    return {
        "pages": len(read),
        "rejected": [page.pk for page, found in read if found.status is Status.REJECTED],
        "by_field": by_field,
    }


def _candidates(
    page_set: PageSet,
    note: Proposal,
    samples: Sequence[dict[str, Any]],
    given: set[tuple[int, str]],
) -> Iterator[dict[str, Any]]:
    """Each as it is on a page where it differs from what is `given`, by page and text.

    The first sample's page is preferred, so that the two compare.
    """
    hashes = [each.sha256 for places in note.others for each in places]
    ids = dict(page_set.captures.filter(blob__in=hashes).values_list("blob", "pk"))
    first = samples[0]["page"] if samples else None
    for places in note.others:
        there = (each for each in places if each.sha256 in ids)
        there = (each for each in there if (ids[each.sha256], each.text) not in given)
        if best := max(there, key=lambda each: ids[each.sha256] == first, default=None):
            yield {"page": ids[best.sha256], "text": best.text, "span": best.span._asdict()}


def kind_of(page_set: PageSet) -> str | None:
    ids = pages.ids(page_set.pages.filter(is_shell=False))
    chosen = list(pages.load(evenly(ids, SAMPLES)))
    while len(chosen) > 1 and sum(page.size for page in chosen) > BYTES_FOR_A_KIND:
        chosen.pop()
    return looks_like([page.to_engine() for page in chosen]) if chosen else None


def _cell(name: str, read: Read) -> dict[str, Any]:
    """A doubted value is the first sample, as it is the one to look at."""
    doubted = [(p, f, d) for p, f in read for d in f.doubted if d.field == name]
    rows = [(page, row) for page, found in read for row in found.whole_rows]
    filled = [(page, row[name]) for page, row in rows if row.get(name)]
    doubts: dict[str, Any] = {"others": []}
    shown = list({page.pk: (page, values) for page, values in reversed(filled)}.values())[::-1]
    if doubted:
        page, found, doubt = doubted[0]
        values = found.whole_rows[doubt.record or 0].get(name, []) if found.rows else []
        shown = [(page, values), *shown]
        unread = (each.text for each in values if each.problem and doubt.kind == "type")
        doubts = {
            "doubt": doubt.reason.replace("\0", ""),
            "doubted_record": doubt.record,
            "unread": _as_entry(next(unread, "")),
            "others": [_sample(page, some) for some in doubt.alternatives[:OTHER_READINGS] if some],
        }
    return {
        "records": len(rows),
        "filled": len(filled),
        "samples": [_sample(*each) for each in _distinct([*shown, *filled])],
        **doubts,
    }


def _as_entry(text: str) -> str:
    """The entry of a value map that fits this text. One that is cut short ends in a wildcard."""
    return proposing.quoted(text).replace("*", "\\*") + "*" * (len(text) > proposing.QUOTED_LENGTH)


def _distinct(cells: Sequence[tuple[Page, list[Value]]]) -> Iterator[tuple[Page, list[Value]]]:
    seen: set[str] = set()
    for page, values in cells:
        if (text := _shown(values)) not in seen and len(seen) < SAMPLES:
            seen.add(text)
            yield page, values


def _shown(values: Sequence[Value]) -> str:
    texts = (each.text if each.typed is None else format_typed(each.typed) for each in values)
    return proposing.quoted("; ".join(texts))


def _sample(page: Page, values: Sequence[Value]) -> dict[str, Any]:
    span = values[0].span._asdict() if values else None
    return {"page": page.pk, "text": _shown(values), "span": span}
