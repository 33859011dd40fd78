"""What an administrator does to accounts. The studio always keeps one who can sign in."""

from django.contrib.auth.models import User
from django.db import transaction

from studio.annotations.work import release
from studio.engine import StudioError
from studio.projects.access import Ability, roles_with
from studio.projects.services import lock
from studio.team import members


@transaction.atomic
def update_account(user: User, by: User, **values: bool) -> None:
    administrators = User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
    if not all(values.values()) and list(administrators.select_for_update()) == [user]:
        raise StudioError(f"{user.username} is the only administrator. Make another one first.")
    if values.get("is_active") is False:
        _check_projects_keep_an_owner(user)
    for name, value in values.items():
        setattr(user, name, value)
    user.save(update_fields=list(values))
    for membership in user.memberships.order_by("project_id"):
        release(membership.project, by)


def _check_projects_keep_an_owner(user: User) -> None:
    owned = user.memberships.filter(role__in=roles_with(Ability.MANAGE))
    for membership in owned.order_by("project_id"):
        lock(membership.project)
        # A project that they had to themselves leaves nobody stranded.
        others = membership.project.memberships.filter(user__is_active=True).exclude(user=user)
        if others.exists() and members.is_last_owner(membership):
            raise StudioError(
                f"{user.username} is the only owner of {membership.project.name!r}, "
                "which has other members. It needs another owner first."
            )
