"""Who may do what. Every address within a project goes through `authorise`."""

from typing import Any, Generic, Protocol, TypeVar, cast

from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.generics import get_object_or_404
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from studio.api.views import ApiView
from studio.projects.models import Membership, Role


def authorise(user: User, project_id: int, least: Role) -> None:
    """An outsider is told that nothing is there; a member, that their role is not enough."""
    membership = Membership.objects.filter(project_id=project_id, user=user).first()
    if membership is None:
        raise NotFound
    if Role.values.index(membership.role) < Role.values.index(least):
        raise PermissionDenied(f"This needs the role of {least}; yours is {membership.role}.")


class InProject(Protocol):
    @property
    def project_id(self) -> int: ...


T = TypeVar("T", bound=Model)


class MemberView(ApiView, Generic[T]):
    """A view of the `target` that the address names, found and authorised before any handler."""

    queryset: QuerySet[Any]
    role_to_change = Role.EDITOR
    target: T

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.target = get_object_or_404(self.get_queryset(), pk=kwargs["id"])
        least = Role.VIEWER if request.method in SAFE_METHODS else self.role_to_change
        authorise(self.user, cast(InProject, self.target).project_id, least)
