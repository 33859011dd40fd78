from django.contrib.auth.models import User
from django.db.models.functions import Lower
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from studio.accounts.serializers import AccountSerializer
from studio.accounts.services import reset_path
from studio.accounts.views import BrowserView
from studio.pagesets.models import Batch
from studio.pagesets.views import PageSetView
from studio.projects.access import Ability, MemberView, members_who_can
from studio.projects.models import Field, Membership
from studio.projects.views import ProjectView
from studio.team import administration, deletion, invitations, members
from studio.team.models import Invitation
from studio.team.serializers import (
    ActivityFilterSerializer,
    ActivitySerializer,
    DeletionSerializer,
    InvitationSerializer,
    LinkSerializer,
    MemberFilterSerializer,
    MemberSerializer,
    NewInvitationSerializer,
    NewMemberSerializer,
    RoleSerializer,
)


class Members(ProjectView):
    to_change = Ability.MANAGE

    @extend_schema(parameters=[MemberFilterSerializer], responses=MemberSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The project's members, by name. `can` keeps those who have an ability."""
        found = self.target.memberships.select_related("user").order_by(Lower("user__username"))
        if ability := self.query(MemberFilterSerializer).get("can"):
            found = found.filter(user__in=members_who_can(id, Ability(ability)))
        return self.paged(MemberSerializer, found)

    @extend_schema(request=NewMemberSerializer, responses={201: MemberSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Adds someone who already has an account."""
        membership = members.add(self.target, self.user, **self.read(NewMemberSerializer))
        return Response(MemberSerializer(membership).data, status.HTTP_201_CREATED)


class MemberDetail(MemberView[Membership]):
    queryset = Membership.objects.select_related("project", "user")
    to_change = Ability.MANAGE

    @extend_schema(request=RoleSerializer, responses=MemberSerializer)
    def put(self, request: Request, id: int) -> Response:
        """Changes a member's role. The last owner keeps theirs."""
        members.change_role(self.target, self.user, **self.read(RoleSerializer))
        return Response(MemberSerializer(self.target).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Removes a member, but not the last owner. Their work stays."""
        members.remove(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Leave(ProjectView):
    to_change = Ability.READ

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Takes you out of the project, unless you are its last owner."""
        members.remove(self.membership, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Invitations(ProjectView):
    to_read = to_change = Ability.MANAGE

    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The invitations that can still be used."""
        return self.paged(InvitationSerializer, invitations.pending().filter(project=self.target))

    @extend_schema(request=InvitationSerializer, responses={201: NewInvitationSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Makes a link that lets one person in, within seven days."""
        body = self.read(InvitationSerializer)
        invitation, path = invitations.invite(self.target, self.user, **body)
        answer = {"invitation": invitation, "link": request.build_absolute_uri(path)}
        return Response(NewInvitationSerializer(answer).data, status.HTTP_201_CREATED)


class InvitationDetail(MemberView[Invitation]):
    queryset = Invitation.objects.select_related("project")
    to_change = Ability.MANAGE

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Withdraws an invitation."""
        invitations.withdraw(self.target, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Activities(ProjectView):
    @extend_schema(parameters=[ActivityFilterSerializer], responses=ActivitySerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Who changed what, newest first."""
        found = self.target.activities.filter(**self.query(ActivityFilterSerializer))
        return self.paged(ActivitySerializer, found.select_related("user", "page_set"))


class ProjectDeletion(ProjectView):
    @extend_schema(responses=DeletionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What would go with the project."""
        return Response({"losses": deletion.of_project(self.target)})


class PageSetDeletion(PageSetView):
    @extend_schema(responses=DeletionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What would go with the page set."""
        return Response({"losses": deletion.of_page_set(self.target)})


class BatchDeletion(MemberView[Batch]):
    queryset = Batch.objects.select_related("page_set")

    @extend_schema(responses=DeletionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What would go with the batch. Pages that another batch also brought stay."""
        return Response({"losses": deletion.of_batch(self.target)})


class FieldDeletion(MemberView[Field]):
    queryset = Field.objects.all()

    @extend_schema(responses=DeletionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """What would go with the field. Published versions and their runs keep it."""
        return Response({"losses": deletion.of_field(self.target)})


class AdministratorView(BrowserView):
    queryset = User.objects.order_by(Lower("username"))

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if not self.user.is_superuser:
            raise PermissionDenied("Only an administrator of the studio may manage accounts.")

    def least_role(self, method: str) -> str:
        return "administrator"


class Accounts(AdministratorView):
    @extend_schema(responses=AccountSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every account of the studio. Closed to tokens."""
        return self.paged(AccountSerializer, self.get_queryset())


class AccountDetail(AdministratorView):
    @extend_schema(request=AccountSerializer, responses=AccountSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Disables or enables an account, or makes it an administrator's. Closed to tokens."""
        user = get_object_or_404(self.get_queryset(), pk=id)
        administration.update_account(user, self.user, **self.read(AccountSerializer, partial=True))
        return Response(AccountSerializer(user).data)


class ResetLink(AdministratorView):
    @extend_schema(request=None, responses=LinkSerializer)
    def post(self, request: Request, id: int) -> Response:
        """A link that sets a new password, once, within three days. Closed to tokens."""
        path = reset_path(get_object_or_404(self.get_queryset(), pk=id))
        return Response(LinkSerializer({"link": request.build_absolute_uri(path)}).data)
