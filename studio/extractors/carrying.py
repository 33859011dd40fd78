"""Labelling in a job: from annotations, and carrying a draft's labels to a new template."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from studio.engine import Extractor, ExtractorError, LearningError, Page, StudioError
from studio.engine.evidence import from_annotations, from_labels, still_expecting
from studio.engine.extract import WHOLE_PAGE
from studio.engine.induce import OPEN_PAGES, Evidence, teach
from studio.extractors import drafts, evidence, examples
from studio.extractors.evidence import ANNOTATED, Notes, Values
from studio.extractors.examples import Example
from studio.extractors.models import Draft
from studio.extractors.teaching import given, texts_of, undoubted


@dataclass(frozen=True)
class Outcome:
    extractor: Extractor
    notes: Notes
    wanted: Collection[str]
    """The fields that should have a label."""
    problems: list[str] = field(default_factory=list)


def from_annotated(old: Draft, shown: Sequence[Example], pages: Sequence[Page]) -> Outcome:
    """Label afresh the fields that the annotations show. One that is not found has no label."""
    wanted = examples.fields_shown(annotation for _, annotation in shown)
    if not wanted:
        raise StudioError("The annotations have no values to label from.")
    notes = annotated_notes(old, wanted)
    said = [each for each in from_annotations(shown) if each.field in wanted]
    said += evidence.read(old.page_set, notes)
    before = drafts.to_engine(old)
    after = still_expecting(teach(replace(before, row=None), said, pages), before, said, pages)
    return Outcome(evidence.switched(after, notes), notes, wanted)


def annotated_notes(old: Draft, names: Collection[str]) -> Notes:
    """Annotations replace what a person labelled. What was said of their own label still holds."""
    notes = evidence.notes_of(old)
    return {
        name: evidence.added(notes[name]) if ANNOTATED in notes.get(name, ()) else [ANNOTATED]
        for name in names
    }


def carried(
    old: Draft | None, learnt: Extractor, shown: Sequence[Example], pages: Sequence[Page]
) -> Outcome:
    """A new template, labelled from the annotations and from all that its draft was told.

    A label that came from annotations follows them. Any other is itself evidence, and wins over
    an annotation that contradicts it. One that a person took away stays away.
    """
    before = drafts.to_engine(old) if old else learnt
    notes = evidence.notes_of(old) if old else {}
    for name in examples.fields_shown(annotation for _, annotation in shown):
        if name not in notes and name not in before.labels:
            notes[name] = [ANNOTATED]
    annotated = from_annotations(shown)
    noted = evidence.read(old.page_set, notes) if old else []
    sure = undoubted(before, before.labels, pages) if before.is_labelled else []
    said: dict[str, list[Evidence]] = {}
    labels: dict[str, list[Evidence]] = {}
    for name in (each.name for each in learnt.fields):
        own = [each for each in annotated if each.field == name]
        stored = [each for each in noted if each.field == name]
        is_kept = any(not each.is_checked for each in stored)
        if ANNOTATED in notes.get(name, ()) and any(each.texts for each in own):
            said[name] = own + stored
        elif is_kept or name in before.labels:
            found = [each for each in sure if each.field == name]
            labels[name] = [] if is_kept else found or list(from_labels(before, [name], pages))
            said[name] = labels[name] + [e for e in own if _fits(before, e)] + stored
    row = before.row if before.row == WHOLE_PAGE else None
    after, problems = _taught(replace(learnt, row=row), said, pages)
    after = still_expecting(after, before, [each for some in said.values() for each in some])
    for name, some in labels.items():
        if any(texts_of(given(after, e.page, name)) != texts_of([e.texts]) for e in some):
            notes[name] = [*map(_note, examples.spread(some, OPEN_PAGES)), *notes.get(name, [])]
    return Outcome(evidence.switched(after, notes), notes, said, problems)


def _fits(extractor: Extractor, annotated: Evidence) -> bool:
    """Whether the label gives nothing that the annotation denies."""
    found = given(extractor, annotated.page, annotated.field)
    return texts_of(found) <= texts_of([annotated.texts])


def _note(label: Evidence) -> Values:
    """Keeps what a label gave, for a later learner that can give it again."""
    spans = tuple(place.span() for place in label.right)
    return Values(label.page.sha256, label.cells or (), spans, is_checked=False)


def _taught(
    learnt: Extractor, said: dict[str, list[Evidence]], pages: Sequence[Page]
) -> tuple[Extractor, list[str]]:
    """A field whose evidence no rule honours must not cost the others their labels."""
    with suppress(ExtractorError, LearningError):
        return teach(learnt, [each for some in said.values() for each in some], pages), []
    problems = []
    for name, some in said.items():
        whole = [replace(each, right=(), wrong=()) for each in some if each.cells is not None]
        try:
            learnt = teach(learnt, some, pages)
        except (ExtractorError, LearningError) as error:
            problems.append(f"{name}: {error}")
            with suppress(ExtractorError, LearningError):
                learnt = teach(learnt, whole, pages)
    return learnt, problems
