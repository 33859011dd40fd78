"""The summaries of a template's groups, as they are stored and as a person is offered them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import msgspec
from django.db.models import Subquery, TextField
from django.db.models.functions import Cast

from studio.engine import Page
from studio.engine import rules as engine
from studio.engine.survey import GroupSummary, survey
from studio.extractors import drafts, examples
from studio.extractors.desk import Desk
from studio.extractors.models import Draft, Template
from studio.pagesets.models import PageSet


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
        template = drafts.template_of(draft)
        made = survey(template, examples.open_pages(draft.page_set, template.learnt_from, Desk()))
        rows.update(groups=list(map(asdict, made)))
        return made
