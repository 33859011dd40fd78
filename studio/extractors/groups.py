"""The summaries of a template's groups, as they are stored and as a person is offered them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import msgspec
from django.db.models import Subquery, TextField
from django.db.models.functions import Cast

from studio.engine import Page
from studio.engine import rules as engine
from studio.engine.survey import GroupSummary, KnownField, known_name, survey
from studio.extractors import drafts, examples
from studio.extractors.models import Draft, Template
from studio.pagesets.models import PageSet

# Each of the other page sets costs the reading of all its summaries.
SETS_CONSULTED = 8


def surveyed(
    page_set: PageSet, template: engine.Template, pages: Sequence[Page], options: Mapping[str, Any]
) -> Template:
    stored = [asdict(group) for group in survey(template, pages)]
    return drafts.new_template(page_set, template, stored, options)


def extended(
    draft: Draft, before: engine.Template, template: engine.Template, pages: Sequence[Page]
) -> Template:
    """The draft's template with more groups. They are folded, so they show only while labelled."""
    old = Template.objects.filter(pk=draft.template_id)
    options, why_learnt = old.values_list("options", "why_learnt").get()
    row = drafts.new_template(draft.page_set, template, [], options)
    row.why_learnt = why_learnt
    if added := set(template.group_names).difference(before.group_names):
        aside = (replace(g, folded=True, likely=False) for g in survey(template, pages, added))
        row.groups = [*map(asdict, aside), *drafts.groups(draft)]
    else:  # They may be a megabyte, which the database copies faster.
        row.groups = Subquery(old.values("groups"))
    return row


def summaries(draft: Draft) -> list[GroupSummary]:
    """Likeliest data first. Those that an earlier release stored lack facts, and are made again."""
    rows = Template.objects.filter(pk=draft.template_id)
    text = rows.values_list(Cast("groups", TextField()), flat=True).get()
    try:
        return msgspec.json.decode(text, type=list[GroupSummary])
    except msgspec.ValidationError:
        template = drafts.to_engine(draft).template
        made = survey(template, examples.open_pages(draft.page_set, template.learnt_from))
        rows.update(groups=list(map(asdict, made)))
        return made


def listed(draft: Draft) -> list[GroupSummary]:
    """Likeliest data first. A group that is like a field that has none yet suggests it."""
    labelled = drafts.to_engine(draft).labels
    known = [field for field in _known_fields(draft.page_set) if field.name not in labelled]
    return [
        replace(group, names=[name, *group.names])
        if not group.folded and (name := known_name(group.names, group.samples, known))
        else group
        for group in summaries(draft)
    ]


def _known_fields(page_set: PageSet) -> Iterator[KnownField]:
    others = Draft.objects.filter(page_set__project=page_set.project_id).exclude(page_set=page_set)
    recent = others.order_by("-updated_at").values_list("labels", "template__groups")
    labelled = [
        (labels, {group["name"]: group for group in groups})
        for labels, groups in recent[:SETS_CONSULTED]
    ]
    for field in page_set.project.fields.all():
        feeding = [
            groups[name] for labels, groups in labelled for name in labels.get(field.key, ())
        ]
        yield KnownField(
            field.name,
            {name for group in feeding for name in group["names"][:1]},
            {text for group in feeding for text in group["samples"]},
        )
