"""Second witnesses: the other places in which a site states what a field's first witness gives.

A title may stand in the `h1`, in `og:title` and in JSON-LD. One route is looked for in each such
source, since copies within one source, such as `og:title` and `twitter:title`, go wrong together.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import get_args

from studio.engine.features import gist, is_amount
from studio.engine.induce.induction import Inducer, is_complete
from studio.engine.induce.occurrences import Occurrence
from studio.engine.induce.sample import Sample
from studio.engine.induce.search import Texts, counted
from studio.engine.induce.weights import weight
from studio.engine.limits import Deadline
from studio.engine.page import COMMENT, TEXT, page_order
from studio.engine.rules import Route, Source, Standing, source_of

# A second place in the page shares none of this many nodes above the first.
_NEAR = 2
# Pages with no known values show which keys are ids, and which of several routes holds.
_OPEN_PAGES = 1
_BY_CHANCE = 2


def seconds(
    sample: Sample, routes: Sequence[Route], checked: Collection[int], deadline: Deadline
) -> Iterator[tuple[Route, Standing]]:
    """The `routes` are right on the `checked` pages."""
    places = sorted(sample.places(routes), key=lambda place: page_order(place.node))
    given: dict[int, list[str]] = {root.page: [] for root in sample.roots}
    for place in places:
        given[place.node.page].append(place.text)
    known = {page: given[page] for page in checked or given if given[page]}
    if not known:
        return
    # One page is enough to find a place. The others then try it.
    known = dict([max(known.items(), key=lambda each: min(len(each[1]), 2))])
    few = sample.only({*known, *[page for page in given if page not in known][:_OPEN_PAGES]})
    taken = {node for place in places for node in place.node.lineage()[-_NEAR:]}
    own = routes[0].source
    # A word that all pages share may stand in the site's menu by chance.
    is_constant = len(given) > 1 and len(set(map(tuple, filter(None, given.values())))) == 1

    def best(source: Source, texts: Texts) -> Route | None:
        def keep(found: Occurrence) -> bool:
            lineage = found.node.lineage()
            tags = [node.tag for node in lineage]
            is_apart = taken.isdisjoint(lineage[-_NEAR:]) and COMMENT not in tags
            is_named = any(node.marks or node.datum or node.tag == "h1" for node in lineage[-2:])
            is_own = found.node.tag != TEXT or len(found.node.siblings) > 1
            return found.is_whole and is_apart and is_named and is_own and source_of(tags) == source

        def look(page: int, text: str) -> list[Occurrence]:
            return list(filter(keep, sample.finders[page].find(text)))

        ranked = Inducer(few, deadline, look, named_only=True).ranked(texts, is_hasty=True)
        found = (sample.route(c.plan) for c in ranked if is_complete(c.values, counted(texts)))
        return next(
            (r for r in found if r.is_named and _agrees(sample.texts(r), given, checked, source)),
            None,
        )

    for source in get_args(Source):
        is_copy = source == own and (source != "page" or not sample.is_one_record)
        if is_copy or (source == "page" and is_constant):
            continue
        if route := best(source, known):
            yield route, Standing(weight(route, sample.places([route])))
        elif all(len(texts) == 1 and is_amount(texts[0]) for texts in known.values()):
            respelt = {p: sample.finders[p].respelt(texts[0]) for p, texts in known.items()}
            for index in range(min(map(len, respelt.values()))):
                if route := best(source, {p: [forms[index]] for p, forms in respelt.items()}):
                    yield route, Standing(weight(route, sample.places([route])), exact=False)
                    break


def _agrees(texts: Texts, given: Texts, checked: Collection[int], source: Source) -> bool:
    """It contradicts no checked page, and agrees on most pages where both speak.

    A digit or two are the same by chance, and so must agree on all. Data may be stale on one page
    of two. One text of the page that agrees on just half is something else, such as a menu's.
    """
    said = partial(gist, with_unit=False)
    same = {
        page: sorted(map(said, own)) == sorted(map(said, given[page]))
        for page, own in texts.items()
        if own and (given[page] or page in checked)
    }
    is_short = all(len(text) <= _BY_CHANCE for page in checked or same for text in given[page])
    must = same if is_short else checked
    is_one = all(len(some) < 2 for some in given.values())
    least = len(same) + (source == "page" and is_one and not checked)
    return all(same.get(page, True) for page in must) and sum(same.values()) * 2 >= least
