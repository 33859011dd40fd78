from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from studio.api.pagination import ExtractionPagination
from studio.api.views import ApiView
from studio.engine.evidence import DEFAULT_LEARNER, LEARNERS
from studio.engine.page import data_outline
from studio.engine.rules import group_values
from studio.engine.survey import with_suggested_names
from studio.extractors import (
    doubts,
    drafts,
    editing,
    evidence,
    expression,
    groups,
    history,
    learning,
    picking,
    proposing,
    records,
    sample,
    sampling,
    searching,
    tallies,
    witnesses,
)
from studio.extractors.desk import desk_of
from studio.extractors.models import Draft
from studio.extractors.record_serializers import (
    ExtractionSerializer,
    PageDataSerializer,
    PageValuesSerializer,
    PageWitnessesSerializer,
    RecordsQuerySerializer,
    RecordsTallySerializer,
)
from studio.extractors.serializers import (
    AcceptSerializer,
    AnswerSerializer,
    DraftInputSerializer,
    DraftSerializer,
    LabelSerializer,
    LearnersSerializer,
    LearnSerializer,
    PickSerializer,
    TravelSerializer,
)
from studio.extractors.template_serializers import (
    ExpressionQuerySerializer,
    ExpressionSerializer,
    GroupSerializer,
    LearningPagesSerializer,
    LinesQuerySerializer,
    LinesSerializer,
    OutlineNodeSerializer,
    PatternSerializer,
    SearchQuerySerializer,
    SearchSerializer,
)
from studio.jobs.serializers import JobSerializer
from studio.pagesets.serializers import PageSetSerializer
from studio.pagesets.views import PageSetView, PageView, describe


class Learners(ApiView):
    @extend_schema(responses=LearnersSerializer)
    def get(self, request: Request) -> Response:
        """The learners that can learn a template, and which is the default."""
        return Response({"learners": LEARNERS, "default": DEFAULT_LEARNER})


class SampleProject(ApiView):
    @extend_schema(request=None, responses={201: PageSetSerializer})
    def post(self, request: Request) -> Response:
        """Creates a project with a small annotated shop. Its latest job learns and labels it."""
        return describe(sample.create_sample(self.user), status.HTTP_201_CREATED)


class Learn(PageSetView):
    @extend_schema(request=LearnSerializer, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Learns the template. Annotations and earlier labels, if any, label the new one."""
        job = learning.start_learning(self.target, self.user, **self.read(LearnSerializer))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class Label(PageSetView):
    @extend_schema(request=LabelSerializer, responses={202: JobSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Labels the draft from annotations. Fields that they do not cover keep their labels."""
        job = learning.start_labelling(self.target, self.user, **self.read(LabelSerializer))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


def _answer(request: Request, draft: Draft) -> Response:
    return Response(DraftSerializer(drafts.describe(draft, desk_of(request))).data)


class DraftDetail(PageSetView):
    @extend_schema(responses=DraftSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The draft. Until a template is learnt, it and all that needs it are 404 `not_learnt`."""
        return _answer(request, drafts.draft_of(self.target))

    @extend_schema(request=DraftInputSerializer, responses=DraftSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Makes all of the changes as one step that can be undone, or none if one is refused."""
        body = self.read(DraftInputSerializer)
        return _answer(request, editing.edit(self.target, self.user, desk_of(request), **body))


class Picks(PageSetView):
    @extend_schema(request=PickSerializer, responses=DraftSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Labels by pointing: finds, splits or narrows the field's groups to honour the pick."""
        body = self.read(PickSerializer)
        return _answer(request, picking.pick(self.target, self.user, desk_of(request), **body))


class Answers(PageSetView):
    @extend_schema(request=AnswerSerializer, responses=DraftSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Settles a doubt of a page's records. The answer becomes evidence, for all pages."""
        body = self.read(AnswerSerializer)
        return _answer(request, doubts.settle(self.target, self.user, desk_of(request), **body))


class Accept(PageSetView):
    @extend_schema(request=AcceptSerializer, responses=DraftSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Accepts proposed labels, so that they are published with the others."""
        body = self.read(AcceptSerializer)
        return _answer(request, proposing.accept(self.target, self.user, **body))


class Undo(PageSetView):
    @extend_schema(request=TravelSerializer, responses=DraftSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Takes back your last change, with what it did to the template and the fields."""
        body = self.read(TravelSerializer)
        return _answer(request, history.undo(self.target, self.user, **body))


class Redo(PageSetView):
    @extend_schema(request=TravelSerializer, responses=DraftSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Makes your change of the draft again that was last undone."""
        body = self.read(TravelSerializer)
        return _answer(request, history.redo(self.target, self.user, **body))


class RecordsTally(PageSetView):
    @extend_schema(responses=RecordsTallySerializer)
    def get(self, request: Request, id: int) -> Response:
        """What the draft gives on all pages. A job counts it: ask again until `counts` is there."""
        tally = tallies.current(self.target, self.user, desk_of(request))
        return Response(RecordsTallySerializer(tally).data)


class Groups(PageSetView):
    @extend_schema(responses=GroupSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The template's groups, likeliest data first."""
        return self.paged(GroupSerializer, groups.summaries(drafts.draft_of(self.target)))


class GroupSearch(PageSetView):
    @extend_schema(parameters=[SearchQuerySerializer], responses=SearchSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The groups that have a text in a value, in any case, on the next stretch of pages."""
        found = searching.search(self.target, desk_of(request), **self.query(SearchQuerySerializer))
        return Response(SearchSerializer(found).data)


class LearningPages(PageSetView):
    @extend_schema(responses=LearningPagesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The pages that the template was learnt from, and why those."""
        described = sampling.describe(drafts.draft_of(self.target), desk_of(request))
        return Response(LearningPagesSerializer(described).data)


class ExpressionLines(PageSetView):
    @extend_schema(parameters=[LinesQuerySerializer], responses=LinesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The expression in indented lines, with the likely and the labelled groups unfolded."""
        show = self.query(LinesQuerySerializer)["show"].split(",")
        lines = expression.lines(drafts.draft_of(self.target), desk_of(request), show)
        return Response(LinesSerializer({"lines": lines}).data)


class Expression(PageSetView):
    @extend_schema(parameters=[ExpressionQuerySerializer], responses=ExpressionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The draft's template as people read it: its fixed texts, groups and repetitions."""
        extractor = drafts.extractor_of(self.target, desk_of(request))
        pieces = extractor.expression(**self.query(ExpressionQuerySerializer))
        return Response(ExpressionSerializer({"pieces": pieces}).data)


class Pattern(PageSetView):
    @extend_schema(responses=PatternSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A pattern for Python's `regex` module, from the rules alone. An export fits the pages."""
        extractor = drafts.extractor_of(self.target, desk_of(request))
        return Response({"pattern": extractor.pattern()})


class Outline(PageSetView):
    @extend_schema(responses=OutlineNodeSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The template's tree, in pre-order."""
        template = drafts.extractor_of(self.target, desk_of(request)).template
        return self.paged(OutlineNodeSerializer, template.outline())


class Records(PageSetView):
    pagination_class = ExtractionPagination

    @extend_schema(parameters=[RecordsQuerySerializer], responses=ExtractionSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """Each page's records, status and doubts, extracted now with the draft as it stands."""
        draft, desk = drafts.for_reading(drafts.draft_of(self.target)), desk_of(request)
        extractor, empty = drafts.served(draft, desk), evidence.said_empty(draft)
        if self.query(RecordsQuerySerializer)["likely"] and not extractor.is_labelled:
            extractor = with_suggested_names(extractor, groups.summaries(draft))
        pages = self.window(self.target.pages.all())
        results = (records.preview(extractor, page, empty, desk) for page in pages)
        return self.get_paginated_response(ExtractionSerializer(results, many=True).data)


class PageRecords(PageView):
    @extend_schema(responses=ExtractionSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The page's records and doubts under the draft."""
        draft, desk = drafts.draft_of(self.target.page_set), desk_of(request)
        extractor, empty = drafts.served(draft, desk), evidence.said_empty(draft)
        result = records.preview(extractor, self.target, empty, desk)
        return Response(ExtractionSerializer(result).data)


class PageValues(PageView):
    @extend_schema(responses=PageValuesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The page's values in every group, labelled or not."""
        draft, desk = drafts.draft_of(self.target.page_set), desk_of(request)
        values = group_values(drafts.template_of(draft, desk), desk.page(self.target))
        return Response(PageValuesSerializer({"page": id, "values": values}).data)


class PageWitnesses(PageView):
    @extend_schema(responses=PageWitnessesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Each field's witnesses under the draft, with what they say on this page."""
        extractor = drafts.extractor_of(self.target.page_set, desk_of(request))
        found = witnesses.on_page(extractor, desk_of(request).page(self.target))
        return Response(PageWitnessesSerializer({"page": id, "witnesses": found}).data)


class PageData(PageView):
    @extend_schema(responses=PageDataSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The page's JSON-LD, `meta` tags, microdata and scripts' data, as a tree in pre-order."""
        lines = [  # A serializer would take seconds over a megabyte of state.
            {**line._asdict(), "span": line.span and line.span._asdict()}
            for line in data_outline(desk_of(request).page(self.target))
        ]
        return Response({"page": id, "lines": lines})
