"""Columns that the new template lacks, made for one old column.

The learner may not part cells that have become `div`s, or may part a list that is one field. So
each promising column is widened to its family, all nodes with its path of tags, and narrowed again
to those nodes whose surroundings are most like the old values'.
"""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby
from math import fsum

from studio.engine.page import Node, Reading
from studio.engine.repair.columns import Column
from studio.engine.repair.design import Design, distinct
from studio.engine.repair.judge import Judge

_SHORTLIST, _FAMILIES, _CUTS = 30, 4, 4
# A feature that this share of the old values had belongs to their role.
_STEADY = 0.85


def candidates(
    old: Column, reading: Reading, offered: Sequence[Column], design: Design, judge: Judge
) -> list[Column]:
    """The columns that the old one may have become."""
    steady = {
        feature: judge.weight(feature)
        for shares in (old.wording, old.structure)
        for feature, share in shares.items()
        if share >= _STEADY
    }

    def nearness(column: Column, index: int = 0) -> float:
        """Summed exactly: equal surroundings must tie, in whatever order a set gives them."""
        around = column.around(column.finds[index])
        return fsum(steady[feature] for part in around for feature in steady.keys() & part)

    def narrowed(family: Column) -> Iterator[list[Node]]:
        scores = {f.place.node: nearness(family, n) for n, f in enumerate(family.finds)}
        for least in nlargest(_CUTS, set(scores.values())):
            yield [node for node, score in scores.items() if score >= least]
        pages = (list(nodes) for _, nodes in groupby(scores, lambda node: node.page))
        best = ((nodes, max(map(scores.__getitem__, nodes))) for nodes in pages)
        yield [node for nodes, top in best for node in nodes if scores[node] == top]

    near = nlargest(_SHORTLIST, offered, key=nearness)
    like = nlargest(_SHORTLIST, offered, key=lambda column: judge.bound(old, column))
    reread = [design.read(each.nodes, reading) for each in (*near, *like)]
    found = distinct([*near, *like, *reread])
    likenesses = {column: judge.likeness(old, column) for column in found}
    by_score = sorted(found, key=lambda column: -likenesses[column].score)
    by_place = sorted(found, key=lambda column: -likenesses[column].place)
    paths = (_paths(ranked)[:_FAMILIES] for ranked in (by_score, by_place))
    families = [design.read(design.family(tags), reading) for tags in _once(paths)]
    cuts = (design.read(nodes, reading) for each in families if each for nodes in narrowed(each))
    return distinct([*found, *families, *cuts])


def _paths(columns: Sequence[Column]) -> list[tuple[str, ...]]:
    nodes = (column.finds[0].place.node for column in columns)
    return list(dict.fromkeys(tuple(each.tag for each in node.lineage()) for node in nodes))


def _once(paths: Iterator[list[tuple[str, ...]]]) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(tags for some in paths for tags in some))
