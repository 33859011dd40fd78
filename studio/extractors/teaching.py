"""From a draft's evidence to its next state. Every change of labels ends in `teach`."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from django.contrib.auth.models import User

from studio.engine import Extractor, Field, LearningError, Page, StudioError
from studio.engine.evidence import from_annotations, from_groups, from_labels, still_expecting
from studio.engine.fields import FieldType, detect_type
from studio.engine.induce import Evidence, teach
from studio.engine.page import comparable
from studio.extractors import drafts, evidence, examples, groups, history
from studio.extractors.desk import Desk
from studio.extractors.evidence import Notes
from studio.extractors.models import Draft
from studio.projects.services import create_field


def given(extractor: Extractor, page: Page, name: str) -> list[list[str]]:
    """A field's texts on a page, record by record, before any clean-up."""
    rows, _ = extractor.cells(extractor.matcher(page))
    return [[value.text for value in row.get(name, ())] for row in rows]


def texts_of(cells: Iterable[Iterable[str]]) -> set[str]:
    return {comparable(text) for cell in cells for text in cell}


_NOT_OF_THE_PAGE = ("type", "required", "unsound")


def undoubted(
    extractor: Extractor, names: Collection[str], pages: Iterable[Page]
) -> list[Evidence]:
    """What the labels give, where nothing in the page speaks against it."""
    found: list[Evidence] = []
    for page in pages:
        result = extractor.extract(page)
        doubted = {each.field for each in result.doubted if each.kind not in _NOT_OF_THE_PAGE}
        found += from_labels(
            extractor, [n for n in names if result.rows and n not in doubted], [page]
        )
    return found


class Lesson:
    """One change that a person waits for. It is worked out first, and then saved within a step."""

    def __init__(self, old: Draft, desk: Desk) -> None:
        self.old, self.desk = old, desk
        self._before = self.extractor = drafts.to_engine(old, desk)
        self.notes = evidence.notes_of(self.old)
        self._looked_at: list[Page] = []

    @cached_property
    def pages(self) -> list[Page]:
        return examples.open_pages(self.old.page_set, self._before.template.learnt_from, self.desk)

    @property
    def _at_hand(self) -> list[Page]:
        return list(dict.fromkeys([*self._looked_at, *self.pages]))

    def spelt(self, name: str) -> str:
        """The project's spelling of a field's name."""
        known = (each.name for each in self.extractor.fields)
        return next((each for each in known if each.casefold() == name.casefold()), name)

    def annotations(self, names: Iterable[str]) -> list[Evidence]:
        """What the annotations that chose the labels say, where the labels still agree."""
        names = [name for name in names if self._before.labels.get(name)]
        if not (names and self.old.labelled_from):
            return []
        said = from_annotations(
            examples.taught_by(self.old.page_set, self.old.labelled_from, self.desk)
        )
        return [
            each
            for each in said
            if each.field in names
            and texts_of(given(self._before, each.page, each.field)) == texts_of([each.texts])
        ]

    def taught(
        self, named: Mapping[str, Sequence[str]], notes: Notes, said: Sequence[Evidence] = ()
    ) -> Extractor:
        """With these groups for these fields, corrected by their notes. Nothing is kept yet."""
        said = [*said, *evidence.read(self.old.page_set, notes, self.desk)]
        self._looked_at += [each.page for each in said]
        if not (pages := self._at_hand):
            raise StudioError("This page set has no pages to try the labels on. Upload some first.")
        said += [from_groups(pages[0], name, some) for name, some in named.items() if some]
        after = teach(self.extractor, said, self.pages)
        return evidence.switched(still_expecting(after, self.extractor, said, pages), notes)

    def keep(self, extractor: Extractor, notes: Notes) -> None:
        self.extractor = extractor
        self.notes |= notes

    def name(self, labels: Mapping[str, Sequence[str]], row: str | None) -> None:
        """Make these all of the labels. Picks stay for as long as they fit the named groups."""
        before, wanted = self.extractor, dict[str, tuple[str, ...]]()
        for name, some in labels.items():
            spelt = next((each for each in wanted if each.casefold() == name.casefold()), name)
            spelt = self.spelt(spelt)
            wanted[spelt] = tuple(dict.fromkeys([*wanted.get(spelt, ()), *some]))
        changed = [
            n for n in {**before.labels, **wanted} if before.labels.get(n, ()) != wanted.get(n, ())
        ]
        known = {each.name for each in before.fields}
        self.extractor = replace(
            before,
            fields=(*before.fields, *(Field(name) for name in wanted if name not in known)),
            labels={n: some for n, some in before.labels.items() if wanted.get(n)},
            row=row,
        )
        if not changed and row == before.row:
            return
        for name in changed:
            is_kept = wanted.get(name) and set(before.labels.get(name, ())) <= set(wanted[name])
            earlier = self.notes.get(name, []) if is_kept else []
            self.notes[name] = evidence.added(earlier, evidence.BY_HAND)
        # What is usual for a field depends on the row, so a new row teaches all of them again.
        named = {
            n: some for n, some in wanted.items() if some and (n in changed or row != before.row)
        }
        notes = {name: evidence.added(self.notes.get(name, [])) for name in named}
        checked = [replace(each, cells=None) for each in self.annotations(named)]
        try:
            after = self.taught(named, notes, checked)
        except LearningError:
            after = None
        if after is None or any(after.labels.get(name) != some for name, some in named.items()):
            notes = {name: [evidence.BY_HAND] for name in changed}
            self.notes |= notes
            after = self.taught(named, notes)
        self.extractor = replace(after, row=row)

    def _typed(self, new: Field) -> Field:
        """With the type that its values look like, if every value on the pages at hand has it."""
        if not (own := self.extractor.labels.get(new.name)):
            return new
        alone = replace(self.extractor, fields=(new,), labels={new.name: own}, row=None)
        pages = self._at_hand
        kind = detect_type(
            t for page in pages for cell in given(alone, page, new.name) for t in cell
        )
        if kind is FieldType.TEXT:
            return new
        typed = replace(alone, fields=(replace(new, type=kind),))
        rows = (row for page in pages for row in typed.extract(page).rows)
        is_flagged = any(value.problem for row in rows for value in row.get(new.name, ()))
        return new if is_flagged else typed.fields[0]

    @contextmanager
    def step(self, user: User, revision: int | None, summary: str) -> Iterator[Draft]:
        """Save it as one step of the draft's history. All slow work is done before that begins."""
        page_set, after, template = self.old.page_set, self.extractor, None
        if after.template is not self._before.template:
            template = groups.extended(
                self.old, self._before.template, after.template, self._at_hand
            )
            self.desk.loaded(template.pk, lambda: after.template)  # No request need load it.
        known = {each.name for each in self._before.fields}
        new = [self._typed(each) for each in after.fields if each.name not in known]
        typed = [f"Gave {f.name} the type {f.type}" for f in new if f.type is not FieldType.TEXT]
        revision = self.old.revision if revision is None else revision
        summary = "; ".join([summary, *typed])
        with history.step(page_set, user, revision, summary, self.desk) as draft:
            if template:
                template.save()
                draft.template = template
            taken = {each.name.casefold() for each in page_set.project.fields.all()}
            for each in (each for each in new if each.name.casefold() not in taken):
                create_field(page_set.project, **each.to_dict())
            draft.labels = drafts.labels_by_key(page_set, after.labels)
            draft.row = after.row or ""
            evidence.store(draft, self.notes)
            yield draft
