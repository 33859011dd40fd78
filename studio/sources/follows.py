"""The links of a page set that can be followed, and choosing to follow one."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from studio.activity.services import record
from studio.changes import joins
from studio.engine import StudioError
from studio.engine.fields import FieldType
from studio.extractors import drafts, editing, proposing
from studio.jobs import services as jobs
from studio.pagesets.models import PageSet
from studio.pagesets.services import create_page_set
from studio.projects.models import NAME_LENGTH, Field
from studio.runs import versions
from studio.sources import fetching
from studio.sources.following import reached_from
from studio.sources.models import Follow, Source

# Beside the labelled ones. The template's further links are menus, filters and the like.
UNLABELLED_OFFERS = 3


@dataclass(frozen=True)
class Link:
    field: Field | None
    group: str
    """Set if it has no label yet."""
    samples: list[str]


def offered(page_set: PageSet) -> list[Link]:
    """The labelled link fields, then the likeliest links that have no label."""
    if (draft := drafts.find_draft(page_set)) is None:
        return []
    groups = {group["name"]: group for group in drafts.groups(draft)}
    links = []
    for field in page_set.project.fields.all():
        own = [groups.pop(name) for name in draft.labels.get(field.key, ()) if name in groups]
        is_link = any(group["attribute"] == "href" for group in own)
        if field.key in draft.labels and (is_link or field.type == FieldType.URL):
            links.append(Link(field, "", own[0]["samples"] if own else []))
    in_rows = [
        Link(None, name, group["samples"])
        for name, group in groups.items()
        if group["attribute"] == "href" and group["values"] > group["pages"] and not group["folded"]
    ]
    return links + in_rows[:UNLABELLED_OFFERS]


def unpublished(page_set: PageSet) -> list[str]:
    """The followed fields that the current version lacks. Runs join no rows by them."""
    if (version := versions.current(page_set)) is None:
        return []
    read = {key for key, name in version.field_names.items() if name in version.labelled}
    followed = (each.field for each in page_set.follows.select_related("field"))
    return [field.name for field in followed if field.key not in read]


def sources_of(page_set: PageSet) -> list[Source]:
    """Those whose fetches come to this page set."""
    sources = Source.objects.filter(page_set__project=page_set.project_id)
    if not page_set.followed_from.exclude(page_set=page_set).exists():
        sources = sources.filter(page_set=page_set)
    found = sources.select_related("page_set")
    return [source for source in found if page_set.pk in reached_from(source)]


def label_as_link(page_set: PageSet, group: str, user: User) -> str:
    """Gives the field's name: the first of `link`, `link_2` and so on that is free for this."""
    if not any(link.group == group for link in offered(page_set)):
        raise StudioError("That link is no longer on offer. Choose again.")
    fields = page_set.project.fields.all()
    in_table = filter(None, map(drafts.find_draft, joins.sets_of(joins.root_of(page_set))))
    labelled = {key for draft in in_table for key in draft.labels}
    free = {f.name for f in fields if f.type == FieldType.URL and f.key not in labelled}
    taken = {field.name.casefold() for field in fields if field.name not in free}
    names = ("link", *(f"link_{number}" for number in range(2, len(taken) + 2)))
    name = next(name for name in names if name not in taken)
    name = next((each for each in free if each.casefold() == name), name)
    editing.edit(page_set, user, labels={**drafts.extractor_of(page_set).labels, name: (group,)})
    return name


def follow(page_set: PageSet, field: Field, target: PageSet | None, user: User) -> Follow:
    """With no `target`, into a new page set. The sources that come here are fetched anew."""
    draft = drafts.draft_of(page_set)
    if field.key not in draft.labels:
        raise StudioError(f"The field {field.name} has no label in this page set.")
    if field.key in proposing.notes(draft):  # A version would leave it out.
        proposing.accept(page_set, user, [field.name])
    if field.type != FieldType.URL:
        editing.edit(page_set, user, field_changes={field.name: {"type": FieldType.URL.value}})
        field.refresh_from_db()
    with transaction.atomic():
        PageSet.objects.select_for_update().get(pk=page_set.pk)
        if page_set.follows.filter(field=field).exists():
            raise StudioError(f"The field {field.name} is followed already.")
        name = f"{page_set.name[: NAME_LENGTH - 10]} details"
        target = target or create_page_set(page_set.project, user, name=name)
        if target != page_set:
            joins.join(page_set, field, target, user)
        made = page_set.follows.create(field=field, target=target)
        summary = f"Set {field.name} to be followed into {target.name}"
        record(page_set.project, user, "changed", summary, page_set)
        for source in sources_of(page_set):
            if (earlier := fetching.under_way(source)) and earlier.job:
                jobs.cancel(earlier.job)  # It has passed pages without reading this link.
            fetching.start(source, user)
    return made


@transaction.atomic
def unfollow(follow: Follow, user: User) -> None:
    """The pages that were fetched stay, and so does their join."""
    page_set = follow.page_set
    record(page_set.project, user, "changed", f"Stopped following {follow.field.name}", page_set)
    follow.delete()
