"""A second person's records for a page, and settling them against its annotation."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db.models import Q

from studio.annotations import agreement, services, storage, subjects
from studio.annotations.models import Annotation, Opinion, State
from studio.api.errors import ConflictError
from studio.engine import StudioError
from studio.pagesets.models import Page
from studio.projects.access import Ability
from studio.projects.services import field_names


def own(page: Page, user: User) -> Opinion | None:
    return page.opinions.filter(author=user).first()


def give(
    page: Page,
    author: User,
    entered: services.Entered,
    revision: int | None = None,
    confirmed: bool = True,
) -> Opinion:
    with services.step(page, author, Ability.ANNOTATE, "annotated") as made:
        stored = own(page, author)
        if revision is not None:
            storage.check_revision(stored, revision)
        if stored and stored.settled:
            raise ConflictError("An editor has settled this page. Edit its annotation instead.")
        if not stored and Annotation.objects.filter(page=page, author=author).exists():
            raise StudioError(
                "You wrote this page's annotation. A second opinion is someone else's."
            )
        stored = stored or subjects.new_opinion(page.pk, author.pk)
        stored.page = page
        if services.enter(stored, author, entered, confirmed):
            services.store(stored, made, confirmed)
    return stored


def remove(opinion: Opinion, user: User) -> None:
    with services.step(opinion.page, user, Ability.REVIEW, "deleted") as made:
        made.summary = f"Deleted the second opinion of {opinion.author} on {opinion.page.name}"
        opinion.delete()


def describe(opinion: Opinion) -> dict[str, object]:
    project = opinion.page.page_set.project
    annotation: Annotation | None = getattr(opinion.page, "annotation", None)
    both = None if opinion.settled else agreement.between(opinion, field_names(project))
    return {
        "id": opinion.pk,
        "first_author": annotation and annotation.author,
        "second_author": opinion.author,
        "revision": annotation.revision if annotation else 0,
        "opinion_revision": opinion.revision,
        "settled": opinion.settled,
        "can_settle": both is not None,
        "by_field": agreement.by_field(project, Q(pk=opinion.pk)),
        "differences": both.differences() if both else [],
    }


def settle(
    opinion: Opinion, editor: User, revision: int, opinion_revision: int, take: Collection[int]
) -> Annotation:
    """Take the opinion's side of some differences. The result is the approved annotation."""
    page = opinion.page
    with services.step(page, editor, Ability.REVIEW, "settled") as made:
        now = Opinion.objects.select_related("page__annotation").filter(pk=opinion.pk).first()
        storage.check_revision(now, opinion_revision)
        names = field_names(page.page_set.project)
        both = agreement.between(now, names) if now and not now.settled else None
        if now is None or both is None:
            raise ConflictError(
                "There is nothing to settle: it is done, or one side is not confirmed."
            )
        stored = now.page.annotation
        storage.check_revision(stored, revision)
        count = len(both.differences())
        if any(index >= count for index in take):
            raise StudioError(f"There are only {count} differences.")

        if storage.revise(stored, both.merged(take), {name: key for key, name in names.items()}):
            storage.credit(stored, editor)
        stored.state, stored.reviewer, stored.comment = State.APPROVED, editor, ""
        stored.revision += 1
        stored.save()
        Opinion.objects.filter(pk=opinion.pk).update(settled=True)
        taken = f"{len(set(take))} of {count} differences as {now.author} had it"
        made.summary = f"Settled {page.name}: {taken}"
    return stored
