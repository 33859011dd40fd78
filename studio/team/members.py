"""Who is in a project. It always keeps an owner who can sign in."""

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404

from studio.activity.services import record
from studio.annotations.work import release
from studio.engine import StudioError
from studio.projects.access import Ability, members_who_can, roles_with
from studio.projects.models import Membership, Project
from studio.projects.services import lock


@transaction.atomic
def add(project: Project, by: User, username: str, role: str) -> Membership:
    lock(project)
    user = User.objects.filter(username__iexact=username, is_active=True).first()
    if user is None:
        raise StudioError(f"No account is named {username!r}. Send them an invitation instead.")
    membership, is_new = project.memberships.get_or_create(user=user, defaults={"role": role})
    if not is_new:
        raise StudioError(f"{user.username} is already this project's {membership.role}.")
    record(project, by, "added_member", f"Added {user.username} as {role}")
    return membership


@transaction.atomic
def change_role(membership: Membership, by: User, role: str) -> None:
    _reread(membership)
    if role == membership.role:
        return
    if role not in roles_with(Ability.MANAGE):
        _step_down(membership)
    summary = f"Changed the role of {membership.user.username} from {membership.role} to {role}"
    membership.role = role
    membership.save(update_fields=["role"])
    record(membership.project, by, "changed_role", summary)
    release(membership.project, by)


@transaction.atomic
def remove(membership: Membership, by: User) -> None:
    _reread(membership)
    _step_down(membership)
    membership.delete()
    if membership.user == by:
        record(membership.project, by, "left", "Left the project")
    else:
        record(membership.project, by, "removed_member", f"Removed {membership.user.username}")
    release(membership.project, by)


def is_last_owner(membership: Membership) -> bool:
    owners = members_who_can(membership.project_id, Ability.MANAGE)
    return not owners.exclude(pk=membership.user_id).exists()


def _reread(membership: Membership) -> None:
    lock(membership.project)  # Or two owners could each remove the other.
    try:
        membership.refresh_from_db(fields=["role"])
    except Membership.DoesNotExist:
        raise Http404 from None


def _step_down(membership: Membership) -> None:
    if membership.role in roles_with(Ability.MANAGE) and is_last_owner(membership):
        raise StudioError(
            f"{membership.user.username} is the project's only owner. "
            "Make another member an owner first."
        )
    # Otherwise a link kept in a drawer would let a former owner back in.
    membership.project.invitations.filter(author=membership.user).delete()
