"""A page set's draft, as a row and as the engine's extractor."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

import msgspec
from django.db.models import Q, prefetch_related_objects
from rest_framework.exceptions import NotFound

from studio.api.errors import ConflictError
from studio.engine import Extractor
from studio.engine import rules as engine
from studio.engine.extract import load_template
from studio.extractors import designs
from studio.extractors.desk import Desk
from studio.extractors.models import Draft, Template
from studio.pagesets.models import PageSet
from studio.projects.services import ensure_fields, field_names, on_site, site_settings

VERB = "labelled"
"""What the activity log calls every change of a draft."""


def find_draft(page_set: PageSet) -> Draft | None:
    return Draft.objects.select_related("page_set__project").filter(page_set=page_set).first()


def draft_of(page_set: PageSet) -> Draft:
    draft = find_draft(page_set)
    if draft is None:
        raise NotFound("No template has been learnt from this page set yet.", "not_learnt")
    return draft


def for_reading(draft: Draft) -> Draft:
    """With the project's fields read once and for all, so nothing may change them through it."""
    prefetch_related_objects([draft.page_set.project], "fields")
    return draft


def extractor_of(page_set: PageSet, desk: Desk | None = None) -> Extractor:
    return to_engine(draft_of(page_set), desk)


def served(draft: Draft, desk: Desk | None = None) -> Extractor:
    """The draft as publishing would serve it: with the older designs that are still read."""
    own = to_engine(draft, desk)
    if not (draft.older_id and own.labels):
        return own
    names = field_names(draft.page_set.project)
    return replace(own, layouts=designs.layouts(draft.older_id, names, desk or Desk()))


def served_for(page_set: PageSet, desk: Desk | None = None) -> Extractor:
    return served(draft_of(page_set), desk)


def to_engine(draft: Draft, desk: Desk | None = None) -> Extractor:
    fields, own = list(draft.page_set.project.fields.all()), site_settings(draft.page_set_id)
    return Extractor(
        template_of(draft, desk),
        tuple(on_site(f, draft.page_set, own.get(f.key, {})) for f in fields),
        {f.name: tuple(draft.labels[f.key]) for f in fields if f.key in draft.labels},
        draft.row or None,
        draft.page_set.locale or None,
        address=draft.page_set.address or None,
    )


def template_of(draft: Draft, desk: Desk | None = None) -> engine.Template:
    def load() -> engine.Template:
        row = Template.objects.only("tree").get(pk=draft.template_id)
        return load_template(json.loads(row.tree))

    return desk.loaded(draft.template_id, load) if desk else load()


def new_template(
    page_set: PageSet,
    template: engine.Template,
    groups: list[dict[str, Any]],
    options: Mapping[str, Any],
) -> Template:
    """An unsaved row."""
    tree = msgspec.json.encode(template).decode()
    return Template(page_set=page_set, tree=tree, groups=groups, options=options)


def groups(draft: Draft) -> list[dict[str, Any]]:
    return list(Template.objects.only("groups").get(pk=draft.template_id).groups)


def options(draft: Draft) -> dict[str, Any]:
    return dict(Template.objects.only("options").get(pk=draft.template_id).options)


def why_learnt(draft: Draft) -> str:
    return Template.objects.only("why_learnt").get(pk=draft.template_id).why_learnt


def pages_seen(draft: Draft, desk: Desk | None = None) -> set[str]:
    """The hashes of the pages that the draft was learnt or labelled from."""
    return {*template_of(draft, desk).learnt_from, *draft.labelled_from}


def proposed(draft: Draft, names: Mapping[str, str]) -> dict[str, str]:
    """The reason for each label that waits to be accepted, given the fields' names by key."""
    notes = (
        (key, note) for key in names if key in draft.labels for note in draft.picks.get(key, ())
    )
    return {names[key]: note["reason"] for key, note in notes if "reason" in note}


def describe(draft: Draft, desk: Desk) -> dict[str, object]:
    extractor, names = to_engine(for_reading(draft), desk), field_names(draft.page_set.project)
    template = Template.objects.only("options").get(pk=draft.template_id)
    near = draft.steps.filter(number__range=(draft.step - 1, draft.step + 1))
    steps = dict(near.values_list("number", "summary"))
    return {
        "page_set": draft.page_set_id,
        "revision": draft.revision,
        "template": draft.template_id,
        "groups_stamp": _groups_stamp(extractor.template),
        "learner": extractor.template.learner,
        "options": template.options,
        "learning_page_count": len(extractor.template.learnt_from),
        "undo": steps.get(draft.step) if draft.step - 1 in steps else None,
        "redo": steps.get(draft.step + 1),
        "labels": extractor.labels,
        "proposed": proposed(draft, names),
        "row": extractor.row,
        "effective_row": extractor.effective_row,
        "row_choices": extractor.row_choices(),
        "columns": extractor.columns,
        "settings": draft.page_set,
        "site_fields": {names[key]: own for key, own in site_settings(draft.page_set_id).items()},
        "project_fields": draft.page_set.project.fields.all(),
    }


def _groups_stamp(template: engine.Template) -> str:
    told = (template.learner, *template.learnt_from, *template.group_names)
    return f"{crc32(' '.join(told).encode()):08x}"


def check(draft: Draft, revision: int | None) -> None:
    """Before slow work on a change: one that was made to an old revision would be refused."""
    if revision not in (None, draft.revision):
        raise _conflict(draft.page_set)


def lock(page_set: PageSet, revision: int | None) -> None:
    """Hold the draft until the transaction ends, if it is at `revision` (None: not there yet)."""
    drafts = Draft.objects.select_for_update().filter(page_set=page_set)
    if drafts.values_list("revision", flat=True).first() != revision:
        raise _conflict(page_set)


def _conflict(page_set: PageSet) -> ConflictError:
    causes = Q(page_set=page_set, verb__in=(VERB, "changed")) | Q(verb__endswith="_field")
    last = page_set.project.activities.filter(causes, user__isnull=False).first()
    who = last.user if last else "Someone"
    return ConflictError(f"{who} changed the labels meanwhile, so your change was not made.")


def labels_by_key(page_set: PageSet, labels: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Labels as a draft stores them. Fields that the project lacks are created."""
    by_key: dict[str, list[str]] = {}
    for name, field in ensure_fields(page_set.project, labels).items():
        if labels[name]:
            by_key[field.key] = list(dict.fromkeys([*by_key.get(field.key, []), *labels[name]]))
    return by_key
