"""A page set's annotations, from a file and to one.

An import first plans what it would do to each page. A preview is that plan, not carried out.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import sha256
from pathlib import Path

from django.contrib.auth.models import User
from django.db.models import Q

from studio import engine
from studio.annotations import history, merging, services, storage
from studio.annotations.models import TRUE_STATES, Annotation, State, Step
from studio.api.errors import ConflictError
from studio.engine.limits import MB, Limit
from studio.engine.scoring import entries_of, with_entries
from studio.formats.annotations import (
    Imported,
    Problem,
    ProblemKind,
    no_such_field,
    read_annotations,
    write_annotations,
)
from studio.pagesets.models import Page, PageSet
from studio.pagesets.writing import turn
from studio.projects.access import Ability
from studio.projects.services import ensure_fields, field_names, fields_for

FILE_SIZE = Limit("STUDIO_MAX_ANNOTATIONS_MB", 100, "MB")
# As many as a person will read through.
PAGES_LISTED = 200


class Outcome(StrEnum):
    """What an import does to a page, most harmful first."""

    REPLACED = "replaced"
    KEPT = "kept"
    EXTENDED = "extended"
    NEW = "new"
    SAME = "same"


@dataclass(frozen=True)
class Planned:
    page: int
    name: str
    outcome: Outcome
    result: engine.Annotation | None
    """None if the page stays as it is. A `kept` page may still gain fields that it lacked."""
    confirms: bool = True
    revision: int = 0
    loses_approval: bool = False
    removed: engine.Record = field(default_factory=dict)
    added: engine.Record = field(default_factory=dict)


def import_annotations(
    page_set: PageSet,
    author: User,
    path: Path,
    file_name: str,
    *,
    keep: bool = False,
    preview: bool = False,
    empty_rows: bool = False,
    stamp: str = "",
) -> dict[str, object]:
    """The options and the report are those of the API, whose serializers describe them."""
    if path.stat().st_size > FILE_SIZE.value * MB:
        raise FILE_SIZE.exceeded("The file")
    fields = list(page_set.project.fields.all())
    names = {each.key: each.name for each in fields}
    pages = _pages_by_name(page_set)
    file = read_annotations(
        path.read_bytes(),
        {name: page.blob_id for name, page in pages.items()},
        fields=fields_for(page_set),
        load=lambda name: Page.objects.get(pk=pages[name].pk).to_engine(),
    )
    problems = [each for each in file.problems if each.kind is not ProblemKind.UNKNOWN_FIELD]
    claims = list(_claims(file, tuple(names.values()), empty_rows, problems))
    plan = _plan(page_set, claims, names, keep, file, problems)
    used = dict.fromkeys(name for each in plan if each.result for name in each.result.fields)
    new_fields = [name for name in used if name not in names.values()]
    problems += _field_problems(file, new_fields, list(names.values()), preview)

    stamp_now = sha256(repr([names, [(each.page, each.revision) for each in plan]]).encode())
    if stamp and stamp != stamp_now.hexdigest():
        raise ConflictError("Some of these pages, or the fields, were changed since the preview.")
    step = None
    if not preview:
        step, plan = _carry_out(page_set, author, plan, names, file_name)
    counts = Counter(each.outcome for each in plan)
    changed = (each for each in plan if each.outcome is not Outcome.SAME)
    return {
        "imported": len(plan) - counts[Outcome.KEPT],
        **{outcome.value: counts[outcome] for outcome in Outcome},
        "changed": sum(each.result is not None for each in plan),
        "approvals_lost": sum(each.loses_approval for each in plan),
        "unfilled": sum(file.rows[each.page].is_unfilled for each in file.annotations),
        "new_fields": new_fields,
        "pages": sorted(changed, key=lambda each: list(Outcome).index(each.outcome))[:PAGES_LISTED],
        "problems": sorted(problems, key=lambda each: each.row),
        "stamp": stamp_now.hexdigest(),
        "step": step and step.pk,
    }


def _pages_by_name(page_set: PageSet) -> dict[str, Page]:
    """The pages, and the earlier captures that are annotated, under names that tell them apart."""
    wanted = page_set.captures.filter(Q(ended_at=None) | Q(annotation__isnull=False))
    return {
        f"{page.name} (capture {page.pk})" if page.ended_at else page.name: page
        for page in wanted.only("page_set", "name", "blob", "ended_at")
    }


def _claims(
    file: Imported, known: tuple[str, ...], empty_rows: bool, problems: list[Problem]
) -> Iterator[engine.Annotation]:
    """What the file says. A row or a column that nobody has filled in says nothing."""
    for annotation in file.annotations:
        rows = file.rows[annotation.page]
        fields = tuple(name for name in annotation.fields if name not in file.unfilled_fields)
        if not annotation.records and not fields:
            fields = tuple(name for name in annotation.fields if name in known) or known
        if fields and (empty_rows or not rows.is_unfilled):
            yield replace(annotation, fields=fields)
        else:
            message = f"Nothing is filled in for {annotation.page!r}, so it stays as it is."
            problems.append(Problem(rows.first, ProblemKind.UNFILLED, message))


def _field_problems(
    file: Imported, new_fields: Sequence[str], known: Sequence[str], preview: bool
) -> Iterator[Problem]:
    for name, row in file.field_rows.items():
        if name in new_fields:
            if known:  # A project's first fields are bound to be new.
                added = "It will be added." if preview else "It was added."
                message = f"{no_such_field(name, known)} {added}"
                yield Problem(row, ProblemKind.UNKNOWN_FIELD, message)
        elif name in file.unfilled_fields and file.annotations:
            message = f"No page has a value for {name!r}, so it is left out."
            yield Problem(row, ProblemKind.UNFILLED, message)


def _plan(
    page_set: PageSet,
    claims: Sequence[engine.Annotation],
    names: Mapping[str, str],
    keep: bool,
    file: Imported,
    problems: list[Problem],
) -> list[Planned]:
    page_ids = {name: page.pk for name, page in _pages_by_name(page_set).items()}
    plan = []
    for start in range(0, len(claims), history.PAGES_A_TURN):
        some = claims[start : start + history.PAGES_A_TURN]
        batch = {page_ids[each.page]: each for each in some if each.page in page_ids}
        stored = Annotation.objects.select_related("page").in_bulk(batch, field_name="page_id")
        for page, claim in batch.items():
            if page not in stored:
                plan.append(_new(page, claim))
                continue
            rows, old = file.rows[claim.page], storage.to_engine(stored[page], names)
            given = rows.spaced(claim) if len(claim.records) < len(old.records) else claim
            if planned := _joined(stored[page], old, given, keep):
                plan.append(planned)
                continue
            plan.append(Planned(page, claim.page, Outcome.KEPT, None))
            message = (
                f"The rows of {claim.page!r} cannot be matched to its records, so it stays as it "
                f"is. Give a row for each record ({len(old.records)}) in their order, or a column "
                "for each of its fields."
            )
            problems.append(Problem(rows.first, ProblemKind.UNMATCHED_RECORDS, message))
    return plan


def _new(page: int, claim: engine.Annotation) -> Planned:
    result = with_entries(claim, entries_of(claim))
    return Planned(page, claim.page, Outcome.NEW, result, added=merging.surplus(result.records, []))


def _joined(
    stored: Annotation, old: engine.Annotation, claim: engine.Annotation, keep: bool
) -> Planned | None:
    result = merging.merged(old, claim, claim.fields)
    if result is None:
        return None
    lacking = set(claim.fields).difference(old.fields)
    # Someone's unfinished work on other fields is not the file's to confirm.
    confirms = stored.state in TRUE_STATES or set(old.fields) <= set(claim.fields)
    outcome = Outcome.EXTENDED
    if merging.alters(old, result):
        outcome = Outcome.KEPT if keep else Outcome.REPLACED
    if outcome is Outcome.KEPT:
        result = merging.merged(old, claim, lacking) if lacking and old.records else None
        confirms = stored.state in TRUE_STATES
    elif outcome is Outcome.EXTENDED and not lacking and confirms == (stored.state in TRUE_STATES):
        outcome, result = Outcome.SAME, None
    after = (result or old).records
    return Planned(
        stored.page_id,
        claim.page,
        outcome,
        result,
        confirms,
        stored.revision,
        loses_approval=result is not None and stored.state == State.APPROVED,
        removed=merging.surplus(old.records, after),
        added=merging.surplus(after, old.records),
    )


def _carry_out(
    page_set: PageSet, author: User, plan: Sequence[Planned], names: Mapping[str, str], source: str
) -> tuple[Step | None, list[Planned]]:
    """Returns the plan as it went: a page that someone has saved meanwhile is kept."""
    work = [(each, each.result) for each in plan if each.result]
    summary = f"Imported {source} into {len(work)} of the pages of {page_set.name}"
    step = history.begin(page_set, author, Ability.EDIT, "annotated", summary)
    keys, missed = {name: key for key, name in names.items()}, set()
    for start in range(0, len(work), history.PAGES_A_TURN):
        batch = {each[0].page: each for each in work[start : start + history.PAGES_A_TURN]}
        with turn(), history.changing(step, batch):
            stored = Annotation.objects.in_bulk(batch, field_name="page_id")
            present = set(page_set.captures.filter(pk__in=batch).values_list("pk", flat=True))
            rows = []
            for page, (planned, result) in batch.items():
                row = stored.get(page) or Annotation(page_id=page)
                if page not in present or planned.revision != (row.revision if row.pk else 0):
                    missed.add(page)
                    continue
                if lacking := [name for name in result.fields if name not in keys]:
                    made = ensure_fields(page_set.project, lacking, author)
                    keys |= {name: each.key for name, each in made.items()}
                storage.fill(row, result, keys)
                storage.credit(row, author)
                row.state = State.CONFIRMED if planned.confirms else row.state
                row.revision += 1
                rows.append(row)
            # Far quicker than updating each of their columns in bulk.
            Annotation.objects.filter(page__in=[row.page_id for row in rows]).delete()
            Annotation.objects.bulk_create(rows)
    done = [Planned(p.page, p.name, Outcome.KEPT, None) if p.page in missed else p for p in plan]
    return step if step.pk else None, done


def save_all(page_set: PageSet, author: User, annotations: Sequence[engine.Annotation]) -> None:
    """Annotate pages that nobody has begun, and create the fields."""
    page_ids = {name: page.pk for name, page in _pages_by_name(page_set).items()}
    plan = [_new(page_ids[each.page], each) for each in annotations]
    _carry_out(page_set, author, plan, field_names(page_set.project), "annotations")


def export_annotations(page_set: PageSet, format: str) -> Iterator[bytes]:
    columns = list(field_names(page_set.project).values())
    names = {page.pk: name for name, page in _pages_by_name(page_set).items()}
    found = services.annotations_of(page_set).items()
    annotations = [replace(each, page=names.get(pk, each.page)) for pk, each in found]
    return write_annotations(format, annotations, columns)
