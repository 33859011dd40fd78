"""Links that an owner passes on by any means, so that the studio needs no mail server."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from studio.accounts.secrets import digest, new_secret
from studio.activity.services import record
from studio.projects.models import Project
from studio.team.models import Invitation

LIFETIME = timedelta(days=7)


def pending() -> QuerySet[Invitation]:
    usable = Invitation.objects.filter(expires_at__gt=timezone.now(), author__is_active=True)
    return usable.select_related("project", "author")


def find(secret: str) -> Invitation | None:
    return pending().filter(digest=digest(secret)).first()


@transaction.atomic
def invite(project: Project, by: User, role: str, note: str = "") -> tuple[Invitation, str]:
    """The invitation, and its secret address, which cannot be had again."""
    now, secret = timezone.now(), new_secret()
    project.invitations.filter(expires_at__lte=now).delete()
    invitation = project.invitations.create(
        author=by, role=role, note=note, digest=digest(secret), expires_at=now + LIFETIME
    )
    record(project, by, "invited", f"Invited {note or 'someone'} as {role}")
    return invitation, reverse("invitation", args=[secret])


@transaction.atomic
def withdraw(invitation: Invitation, by: User) -> None:
    invitation.delete()
    summary = f"Withdrew the invitation of {invitation.note or 'someone'} as {invitation.role}"
    record(invitation.project, by, "withdrew_invitation", summary)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> bool:
    """Whether `user` was the one to use it. A new user is saved only then."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        return False
    if user.pk is None:
        user.save()
    invitation.project.memberships.get_or_create(user=user, defaults={"role": invitation.role})
    summary = f"Joined as {invitation.role}, invited by {invitation.author.username}"
    record(invitation.project, user, "joined", summary)
    return True
