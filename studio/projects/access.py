"""Who may do what. Every address within a project goes through `authorise`.

A view names the ability that it needs, never a role, and the workspace is told a member's
abilities. `LEAST_ROLE` is therefore the whole policy.
"""

from typing import Any, Generic, Protocol, TypeVar, cast

from django.contrib.auth.models import User
from django.db.models import Model, QuerySet, TextChoices
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from studio.api.views import ApiView
from studio.projects.models import Membership, Role


class Ability(TextChoices):
    READ = "read", "See and download everything"
    ANNOTATE = "annotate", "Write annotations"
    REVIEW = "review", "Assign pages, and approve, return or settle annotations"
    EDIT = "edit", "Upload, learn, label, publish and run; change fields and page sets"
    MANAGE = "manage", "Invite and remove members; rename or delete the project"


LEAST_ROLE = {
    Ability.READ: Role.VIEWER,
    Ability.ANNOTATE: Role.ANNOTATOR,
    Ability.REVIEW: Role.EDITOR,
    Ability.EDIT: Role.EDITOR,
    Ability.MANAGE: Role.OWNER,
}


def roles_with(ability: Ability) -> list[str]:
    return Role.values[Role.values.index(LEAST_ROLE[ability]) :]


def abilities_of(role: str) -> list[Ability]:
    return [ability for ability in Ability if role in roles_with(ability)]


def members_who_can(project_id: int, ability: Ability) -> QuerySet[User]:
    return User.objects.filter(
        is_active=True,
        memberships__project_id=project_id,
        memberships__role__in=roles_with(ability),
    )


def authorise(user: User, project_id: int, ability: Ability) -> Membership:
    """An outsider is told that nothing is there; a member, that their role is not enough."""
    membership = Membership.objects.filter(project_id=project_id, user=user).first()
    if membership is None:
        raise NotFound
    _require(membership, ability)
    return membership


def _require(membership: Membership, ability: Ability) -> None:
    if membership.role not in roles_with(ability):
        least = LEAST_ROLE[ability]
        raise PermissionDenied(f"This needs the role of {least}; yours is {membership.role}.")


class InProject(Protocol):
    @property
    def project_id(self) -> int: ...


T = TypeVar("T", bound=Model)


class MemberView(ApiView, Generic[T]):
    """A view of the `target` that the address names, found and authorised before any handler."""

    queryset: QuerySet[Any]
    to_read = Ability.READ
    to_change = Ability.EDIT
    target: T
    membership: Membership

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.target = get_object_or_404(self.get_queryset(), pk=kwargs["id"])
        project_id = cast(InProject, self.target).project_id
        self.membership = authorise(self.user, project_id, self.needs(str(request.method)))

    def needs(self, method: str) -> Ability:
        return self.to_read if method in SAFE_METHODS else self.to_change

    def least_role(self, method: str) -> str:
        """For the schema."""
        return LEAST_ROLE[self.needs(method)].value

    def can(self, ability: Ability) -> bool:
        return self.membership.role in roles_with(ability)

    def require(self, ability: Ability) -> None:
        """For a request that needs more than its address does, by what it asks for."""
        _require(self.membership, ability)
