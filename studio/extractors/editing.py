"""The changes that a person makes to a draft directly."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User

from studio.annotations.new_fields import is_used
from studio.engine import Extractor
from studio.engine.fields import SITE_SETTINGS
from studio.extractors import designs, drafts, examples, groups, history, witnesses
from studio.extractors.desk import Desk
from studio.extractors.models import Draft
from studio.extractors.shared import update_field
from studio.extractors.teaching import Lesson
from studio.pagesets import services as pages
from studio.pagesets.models import PageSet
from studio.projects.services import adopt_settings, create_field, field_named, set_site_field

# An adopted template is surveyed while its user waits.
SURVEYED_AT_ONCE = 10

Changes = dict[str, Any]


def edit(
    page_set: PageSet,
    user: User,
    desk: Desk | None = None,
    revision: int | None = None,
    **changes: Any,
) -> Draft:
    """Make all of `changes`, which `DraftInputSerializer` describes, in one step, or none."""
    lesson = Lesson(drafts.draft_of(page_set), desk or Desk())
    before = lesson.extractor
    drafts.check(lesson.old, revision)
    if "relabel" in changes:
        changes |= _relabelled(page_set, before, **changes["relabel"])
    said = list(_describe(before, changes))
    lesson.name(changes.get("labels", before.labels), changes.get("row", before.row) or None)
    if switch := changes.get("witness"):
        said.append(witnesses.switch(lesson, **switch))
    with lesson.step(user, revision, "; ".join(said) or "Saved the labels") as draft:
        if "new_field" in changes:
            create_field(page_set.project, name=changes["new_field"])
        for name, values in changes.get("site_changes", {}).items():
            set_site_field(field_named(page_set.project, name), page_set.pk, **values)
        for name, values in changes.get("field_changes", {}).items():
            update_field(field_named(page_set.project, name), **values)
        if settings := changes.get("settings"):
            PageSet.objects.filter(pk=page_set.pk).update(**settings)
            draft.page_set.refresh_from_db(fields=settings)
    return draft


def _relabelled(page_set: PageSet, before: Extractor, groups: list[str], field: str) -> Changes:
    """The change that makes these groups feed just this field.

    If they are all of another field, and no other work uses that, it takes the name instead, and so
    keeps its type and leaves no empty column.
    """
    fed = [name for name, some in before.labels.items() if set(some) & set(groups)]
    others = {each.name.casefold() for each in before.fields if each.name not in fed}
    if (
        len(fed) == 1
        and set(before.labels[fed[0]]) <= set(groups)
        and field.casefold() not in others
    ):
        key = page_set.project.fields.get(name=fed[0]).key
        if not is_used(page_set.project, key, but_draft_of=page_set):
            return {"field_changes": {fed[0]: {"name": field}}}
    labels = {name: [g for g in some if g not in groups] for name, some in before.labels.items()}
    return {"labels": labels | {field: [*labels.get(field, ()), *groups]}}


def _place(extractor: Extractor, names: Sequence[str]) -> str:
    """Groups in words, for the history: a generated name would say nothing."""
    if len(names) > 1 or names[0] not in extractor.template.by_name:
        return f"{len(names)} groups"
    return extractor.template.witnesses(names)[0].place or "a group"


def _describe(before: Extractor, changes: Mapping[str, Any]) -> Iterable[str]:
    if "new_field" in changes:
        yield f"Added the field {changes['new_field']}"
    labels: Mapping[str, Sequence[str]] = changes.get("labels", before.labels)
    for name in {**before.labels, **labels}:
        old, new = before.labels.get(name, ()), labels.get(name, ())
        if added := [group for group in new if group not in old]:
            yield f"Labelled {_place(before, added)} as {name}"
        if removed := [group for group in old if group not in new]:
            yield f"Took {_place(before, removed)} from {name}"
    if changes.get("row", before.row) != before.row:
        yield "Chose what makes a row"
    for name, values in changes.get("field_changes", {}).items():
        yield f"Changed the field {name} ({', '.join(values).replace('_', ' ')})"
    for name, values in changes.get("site_changes", {}).items():
        yield f"Changed {name} on this site ({', '.join(values).replace('_', ' ')})"
    if settings := changes.get("settings"):
        yield f"Changed the {' and '.join(settings)}"


def adopt(
    page_set: PageSet,
    extractor: Extractor,
    user: User | None,
    summary: str,
    labelled_from: Iterable[str] = (),
    revision: int | None = None,
    *,
    with_settings: bool = False,
) -> Draft:
    """Make an extractor the draft, with its older designs. Existing fields keep their types.

    Its clean-up and the like become this site's own: for new fields, or `with_settings` for all.
    """
    old = drafts.find_draft(page_set)
    template = None
    if old is None or drafts.template_of(old) != extractor.template:
        hashes = examples.spread(extractor.template.learnt_from, SURVEYED_AT_ONCE)
        some = examples.spread(pages.ids(page_set.pages.all()), SURVEYED_AT_ONCE)
        shown = examples.learning_pages(page_set, hashes) or [
            page.to_engine() for page in pages.load(some)
        ]
        options = drafts.options(old) if old else {}
        template = groups.surveyed(page_set, extractor.template, shown, options)
    if revision is None and old:
        revision = old.revision
    with history.step(page_set, user, revision, summary) as draft:
        if template:
            template.save()
            draft.template = template
        known = {field.name.casefold(): field for field in page_set.project.fields.all()}
        for field in extractor.fields:
            if (stored := known.get(field.name.casefold())) is None:
                shared = {k: v for k, v in field.to_dict().items() if k not in SITE_SETTINGS}
                adopt_settings(create_field(page_set.project, **shared), draft.page_set, field)
            elif with_settings:
                adopt_settings(stored, draft.page_set, field)
        draft.labels = drafts.labels_by_key(page_set, extractor.labels)
        draft.older = designs.store(page_set, extractor)
        draft.row = extractor.row or ""
        draft.labelled_from = sorted(set(labelled_from))
        draft.picks = {}
    return draft
