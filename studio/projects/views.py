from django.contrib.auth.models import User
from django.db.models import Count, F, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.views import ApiView
from studio.projects import services
from studio.projects.access import Ability, MemberView
from studio.projects.models import Project
from studio.projects.serializers import FieldInputSerializer, FieldSerializer, ProjectSerializer


def _projects_of(user: User) -> QuerySet[Project]:
    return (
        Project.objects.filter(memberships__user=user)
        .annotate(role=F("memberships__role"), page_set_count=Count("page_sets"))
        .order_by("-id")
    )


def _describe(project: Project, user: User, code: int = status.HTTP_200_OK) -> Response:
    return Response(ProjectSerializer(_projects_of(user).get(pk=project.pk)).data, code)


class ProjectView(MemberView[Project]):
    queryset = Project.objects.all()


class Projects(ApiView):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The projects of which you are a member, newest first."""
        return self.paged(ProjectSerializer, _projects_of(self.user))

    @extend_schema(request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Creates a project, with you as its owner."""
        project = services.create_project(self.user, **self.read(ProjectSerializer))
        return _describe(project, self.user, status.HTTP_201_CREATED)


class ProjectDetail(ProjectView):
    to_change = Ability.MANAGE

    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The project, with your role in it."""
        return _describe(self.target, self.user)

    @extend_schema(request=ProjectSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Renames the project."""
        services.rename_project(self.target, self.user, **self.read(ProjectSerializer))
        return _describe(self.target, self.user)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Deletes the project with all that `deletion/` lists."""
        self.target.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class Fields(ProjectView):
    @extend_schema(responses=FieldSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The project's fields, in the order of a table's columns."""
        return self.paged(FieldSerializer, self.target.fields.all())

    @extend_schema(request=FieldInputSerializer, responses={201: FieldSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Adds a field, which all of the project's page sets share."""
        field = services.create_field(self.target, by=self.user, **self.read(FieldInputSerializer))
        return Response(FieldSerializer(field).data, status.HTTP_201_CREATED)
