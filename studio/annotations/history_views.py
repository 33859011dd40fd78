"""Undo and redo: of your own work on a page, and of any step of a page set."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from studio.annotations import history, opinions, serializers, services, storage, subjects
from studio.annotations.models import ANNOTATION, Annotation, Opinion, Step
from studio.annotations.views import Annotating, answer
from studio.engine import StudioError
from studio.pagesets.views import PageSetView
from studio.projects.access import Ability, MemberView
from studio.projects.services import lock


class History(PageSetView):
    @extend_schema(
        parameters=[serializers.HistoryFilterSerializer],
        responses=serializers.StepSerializer(many=True),
    )
    def get(self, request: Request, id: int) -> Response:
        """The steps that can be undone or redone, or with `page` all of its steps. Newest first."""
        steps = history.listed(self.target, **self.query(serializers.HistoryFilterSerializer))
        return self.paged(serializers.StepSerializer, steps)


def _way(undoing: bool) -> str:
    return "Takes back" if undoing else "Makes again"


def step_view(*, undoing: bool) -> type[MemberView[Step]]:
    class MoveStep(MemberView[Step]):
        to_change = Ability.REVIEW
        queryset = Step.objects.select_related("page_set__project")

        @extend_schema(
            request=None,
            responses=serializers.MovedSerializer,
            description=f"{_way(undoing)} anyone's step, but for the pages changed since.",
        )
        def post(self, request: Request, id: int) -> Response:
            self.require(Ability(self.target.ability))
            outcome = history.move(self.target, self.user, undoing=undoing)
            return Response(serializers.MovedSerializer(outcome).data)

    return MoveStep


def own_view(kind: str, *, undoing: bool) -> type[Annotating]:
    class MoveOwn(Annotating):
        @extend_schema(
            request=serializers.ReadRevisionSerializer,
            responses=serializers.AnnotationSerializer,
            description=f"{_way(undoing)} the last change of the {kind}, if it was yours: its "
            "records, its state, its author and its approval.",
        )
        def post(self, request: Request, id: int) -> Response:
            revision, page = (
                self.read(serializers.ReadRevisionSerializer).get("revision"),
                self.target,
            )
            subject = ANNOTATION if kind == ANNOTATION else subjects.opinion_of(self.user.pk)
            with transaction.atomic():
                lock(page.page_set.project)
                if revision is not None:
                    storage.check_revision(self._stored(), revision)
                step = history.next_own(page, subject, self.user, undoing=undoing)
                if step is None:
                    way = "undo" if undoing else "redo"
                    raise StudioError(f"There is nothing of yours to {way} here.")
                self.require(Ability(step.ability))
                history.move(step, self.user, undoing=undoing, page=page)
                stored = self._stored()
            return answer(page, stored, self.user, subject)

        def _stored(self) -> Annotation | Opinion | None:
            page = self.target
            return services.find(page) if kind == ANNOTATION else opinions.own(page, self.user)

    return MoveOwn
