from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.views import ApiView
from studio.jobs import services
from studio.jobs.models import Job
from studio.jobs.serializers import JobSerializer
from studio.projects.access import MemberView
from studio.projects.views import ProjectView


class Jobs(ProjectView):
    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The project's jobs, newest first."""
        return self.paged(JobSerializer, self.target.jobs.all())


class JobView(MemberView[Job]):
    queryset = Job.objects.all()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """A job that belongs to no project is its author's alone."""
        ApiView.initial(self, request, *args, **kwargs)
        if own := Job.objects.filter(pk=kwargs["id"], project=None, author=self.user).first():
            self.target = own
        else:
            super().initial(request, *args, **kwargs)


class JobDetail(JobView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A job's state and progress. Ask again until it has a `finished_at`."""
        return Response(JobSerializer(self.target).data)


class JobCancel(JobView):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, id: int) -> Response:
        """A queued job ends at once; a running one, at its next step."""
        services.cancel(self.target)
        return Response(JobSerializer(self.target).data)
