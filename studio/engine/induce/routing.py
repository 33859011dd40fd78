"""For the `nested` learner: each field's routes, from its evidence."""

from collections.abc import Callable, Mapping, Sequence

from studio.engine.features import is_amount
from studio.engine.induce.building import repeating
from studio.engine.induce.correcting import Corrector
from studio.engine.induce.evidence import Evidence
from studio.engine.induce.grafting import Labels, graft
from studio.engine.induce.induction import Candidate, Inducer, fit_of, is_complete
from studio.engine.induce.occurrences import Finder, Occurrence
from studio.engine.induce.sample import Sample
from studio.engine.induce.search import Texts, counted
from studio.engine.induce.seconds import seconds
from studio.engine.induce.slips import without_slips
from studio.engine.induce.weights import PICTURED, PROVEN, is_of_picture, weight
from studio.engine.limits import LEARNING_TIME, Deadline
from studio.engine.page import STRUCK, NodePlace, Page, is_cancelled
from studio.engine.rules import NestedTemplate, Route, Standing

_PERFECT = 1 - 1e-9


class Router:
    def __init__(
        self,
        template: NestedTemplate,
        evidence: Mapping[str, list[Evidence]],
        pages: Sequence[Page],
    ) -> None:
        self._template, self._evidence = template, evidence
        self._deadline = Deadline(LEARNING_TIME, "Labelling")
        said = [each for some in evidence.values() for each in some]
        picked = (p.text for each in said for p in each.right)
        self.sample = Sample(
            pages,
            [*picked, *(text for each in said for text in each.texts)],
            is_one_record=all(len(each.cells or ()) <= 1 for each in said),
        )

    def labelled(self, others: Labels) -> tuple[NestedTemplate, Labels]:
        """`others` are the labels of the fields that have no evidence."""
        induced = {n: [] if self._named(n) else self._induced(n) for n in self._evidence}
        induced = {name: self._in_records(name, induced) for name in induced}
        neighbours = [self._template.route(group) for some in others.values() for group in some]
        lists = [each.plan.nodes for some in induced.values() for each in some]
        lists += [[place.node for place in self.sample.places([route])] for route in neighbours]
        self._units = {node for nodes in lists for node in repeating(nodes)}
        wanted = {
            name: self._witnessed(name, self._routes(name, induced[name])) for name in induced
        }
        named = {name: self._named(name) for name in wanted}
        return graft(self._template, self.sample, wanted, named, others)

    def _witnessed(self, name: str, routes: list[Route]) -> list[tuple[Route, Standing]]:
        """Each with its weight. The first gets the second witnesses."""
        if not routes:
            return []
        said = self._evidence[name]
        checked = [each.number for each in said if each.is_checked]
        found = tuple(seconds(self.sample, routes, checked, self._deadline))
        routes = [route._replace(seconds=() if n else found) for n, route in enumerate(routes)]
        texts, others = self.sample.texts(routes[0]), [self.sample.texts(each) for each, _ in found]
        confirmed = [page for page in texts if any(each[page] == texts[page] for each in others)]
        is_tried = len({tuple(texts[page]) for page in (*self._whole(name), *confirmed)} - {()}) > 1
        if is_tried or any(each.groups or (each.is_checked and each.right) for each in said):
            picked = [place for each in said for place in each.right]
            is_picture = picked and not is_tried and all(map(is_of_picture, picked))
            return [(route, Standing(PICTURED if is_picture else PROVEN)) for route in routes]
        return [(route, Standing(weight(route, self.sample.places([route])))) for route in routes]

    def _named(self, name: str) -> tuple[str, ...]:
        return next((each.groups for each in reversed(self._evidence[name]) if each.groups), ())

    def _whole(self, name: str) -> Texts:
        said = (each for each in self._evidence[name] if each.cells is not None and not each.groups)
        return {each.number: each.texts for each in said}

    def _induced(self, name: str) -> list[Candidate]:
        """What all records of a page share may stand in it once, as a next page's link does."""
        chosen = self._induce(name, texts := self._whole(name))
        said = [each for each in self._evidence[name] if each.cells and not each.groups]
        once = {**texts, **{e.number: list(e.cells[0]) for e in said if e.cells}}
        is_shared = once != texts and all(len(set(each.cells or ())) == 1 for each in said)
        if is_shared and fit_of(chosen, texts) < _PERFECT:
            single = self._induce(name, once)
            return single if fit_of(single, once) >= _PERFECT else chosen
        return chosen

    def _induce(self, name: str, texts: Texts) -> list[Candidate]:
        """A value that was pointed at is looked for only there, and not in its copies."""
        anchors: dict[tuple[int, str], list[NodePlace]] = {}
        for each in self._evidence[name]:
            for place in each.right:
                anchors.setdefault((place.node.page, place.text), []).append(place)

        def inducer(find: Callable[[Finder, str], list[Occurrence]]) -> Inducer:
            def look(page: int, text: str) -> list[Occurrence]:
                found, places = find(self.sample.finders[page], text), anchors.get((page, text))
                return [
                    each
                    for each in found
                    if not places or any(p.touches(each.place(p.page, text)) for p in places)
                ]

            return Inducer(self.sample, self._deadline, look)

        # What a reader sees comes first, so that the labels can be checked in the page.
        find = Finder.shown
        if (fit := fit_of(chosen := inducer(find).cover(texts), texts)) < _PERFECT:
            anywhere = inducer(Finder.find).cover(texts)
            if fit_of(anywhere, texts) > fit:
                find, chosen = Finder.find, anywhere
        mended = without_slips(self.sample, texts, chosen)
        return chosen if mended == texts else inducer(find).cover(mended)

    def _in_records(self, name: str, induced: Mapping[str, list[Candidate]]) -> list[Candidate]:
        """A field that few records have is reached by the way that leads to all of them.

        If one item is on sale, the way to its old price would else lead to that item alone.
        """
        plans = (each.plan for some in induced.values() for each in some)
        lead = max(plans, key=lambda plan: len(plan.nodes), default=None)
        if lead is None or len(induced[name]) != 1:
            return induced[name]
        [own], records = induced[name], repeating(lead.nodes)
        lineages = [node.lineage() for node in own.plan.nodes]
        shared = (
            n for n, nodes in enumerate(zip(*lineages, strict=True), 1) if records >= {*nodes}
        )
        depth = max(shared, default=0)
        planned = own.plan._replace(steps=lead.steps[:depth] + own.plan.steps[depth:])
        if planned == own.plan or any(step.recurs for step in lead.steps + own.plan.steps):
            return [own]
        texts = self.sample.texts(self.sample.route(planned, records, anchors=False))
        whole = self._whole(name)
        is_right = whole and counted({page: texts[page] for page in whole}) == counted(whole)
        return [Candidate(planned, False, texts, own.cost)] if is_right else [own]

    def _routes(self, name: str, induced: list[Candidate]) -> list[Route]:
        whole, said = self._whole(name), self._evidence[name]
        routes = [self._template.route(group) for group in self._named(name)]
        routes += [self._built(candidate, whole) for candidate in induced]
        picks = [each for each in said if each.cells is None or each.is_checked]
        right = [place for each in picks for place in each.right]
        wrong = [place for each in picks for place in each.wrong]
        if right or wrong:
            checked = {each.number for each in said if each.is_checked}
            routes = Corrector(self.sample, right, wrong).correct(
                routes,
                {page: texts for page, texts in whole.items() if page in checked},
                lambda texts: [self._built(each, texts) for each in self._induce(name, texts)],
            )
        return list(map(self._unstruck, routes))

    def _built(self, candidate: Candidate, annotated: Texts) -> Route:
        """With anchors, unless they add values that the annotations deny."""
        route = self.sample.route(candidate.plan, self._units)
        is_reached = all(candidate.texts[page] for page in annotated)
        if candidate.anchors or (is_reached and not any(step.repeats for step in route.path)):
            return route
        texts = self.sample.texts(route)
        if is_complete(
            counted(texts), counted({page: candidate.texts[page] for page in annotated})
        ):
            return route
        return self.sample.route(candidate.plan, self._units, anchors=False)

    def _unstruck(self, route: Route) -> Route:
        """A price that was never struck out is not the one that a later sale strikes out."""
        lens = route.reading.lens
        if lens.attribute or STRUCK in lens.without or route.source != "page":
            return route
        wary, places = lens.but(without=(*lens.without, STRUCK)), self.sample.places([route])
        is_price = all(is_amount(place.text) for place in places[:3])
        first = places[0] if places and is_price else None
        if first is None or any(
            is_cancelled(p.node) or wary.read(p.node) != lens.read(p.node) for p in places
        ):
            return route
        return route._replace(reading=route.reading.but(lens=wary))
