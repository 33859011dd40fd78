"""Dividing the children of like elements into roles.

Children with one tag are told apart by their marks, then by the captions in or before them, then by
position or by how they are built. Those that stay together are a repetition. Where a list and a
fixed set of parts would look the same, both readings are offered.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import mean

from studio.engine.features import are_alike, as_caption, cues, evenly, short_text
from studio.engine.page import TEXT, Node
from studio.engine.rules import Condition, Step

Siblings = list[list[Node]]
"""The nodes in question, by parent."""

# Captions decide when they name this share of the siblings; marks, when they single out this share.
_CAPTIONED, _MARKED = 0.4, 0.7
# More siblings than this are a list, even if there are always as many. Cells may be many.
_FEW, _MANY = 6, 60
# Both readings are offered only for nodes this small, or the template would double at each level.
_SMALL = 60
_SPLITS = 3
# A larger node is layout, whatever its first words are.
_CAPTIONED_SIZE = 30


def _flat(siblings: Siblings) -> list[Node]:
    return [node for some in siblings for node in some]


def _only(siblings: Siblings, keep: Callable[[Node], bool]) -> Siblings:
    return [kept for some in siblings if (kept := [node for node in some if keep(node)])]


def _with(step: Step, *conditions: Condition) -> Step:
    return step.but(conditions=step.conditions + conditions)


def _not(cue: str, values: Iterable[str]) -> list[Condition]:
    return [Condition(cue, value, negated=True) for value in values]


class _Census:
    """For each value of a cue: how many nodes, parents and pages have it."""

    def __init__(self, siblings: Siblings, cue: str) -> None:
        self.nodes, self.parents = Counter[str](), Counter[str]()
        pages: dict[str, set[int]] = {}
        for some in siblings:
            values = [value for node in some for value in cues(node, cue) if value]
            self.nodes.update(values)
            for value in dict.fromkeys(values):
                self.parents[value] += 1
                pages.setdefault(value, set()).add(some[0].page)
        is_spread = len({some[0].page for some in siblings}) > 1
        needed = min(2, len(siblings))
        self.stable = [
            value
            for value, _ in self.nodes.most_common()
            if (len(pages[value]) if is_spread else self.parents[value]) >= needed
        ]

    def is_key(self, value: str) -> bool:
        return self.nodes[value] == self.parents[value]


def divide(tag: str, parents: Sequence[Node], *, offer_both: bool) -> list[Step]:
    siblings = [some for parent in parents if (some := parent.named(tag))]
    if siblings and siblings[0][0].datum:  # A key is a role, and so is a block's name or type.
        marks = ("".join(node.marks[:1]) for node in _flat(siblings) if tag[0] == "#")
        return [Step(tag, mark) for mark in dict.fromkeys(marks) or [""]]
    divider = _Divider(offer_both and _is_small(siblings))
    for step, members in _by_mark(tag, siblings):
        divider.by_caption(step, members)
    return divider.steps


def _is_small(siblings: Siblings) -> bool:
    return not any(node.has_more_than(_SMALL) for node in evenly(_flat(siblings), 4))


def _by_mark(tag: str, siblings: Siblings) -> list[tuple[Step, Siblings]]:
    census = _Census(siblings, "mark")
    keys = [mark for mark in census.stable if census.is_key(mark)]
    key_set = set(keys)
    clusters: dict[str, Siblings] = {}
    rest = siblings
    for mark in [mark for mark in census.stable if mark not in key_set] + keys:
        members = _only(rest, lambda node: mark in node.marks)  # noqa: B023
        nodes = _flat(members)
        singled_out = sum(not key_set.isdisjoint(node.marks) for node in nodes)
        is_shared = len(nodes) > len(members) and singled_out > _MARKED * len(nodes)
        if nodes and not is_shared:
            clusters[mark] = members
            rest = _only(rest, lambda node: mark not in node.marks)  # noqa: B023
    if rest:
        clusters[""] = rest
    variants = _variants(clusters)
    found: list[tuple[Step, Siblings]] = []
    earlier: list[str] = []
    for mark, members in clusters.items():
        if mark and mark not in variants:
            overlap = {m for node in _flat(siblings) if mark in node.marks for m in node.marks}
            others = _not("mark", [other for other in earlier if other in overlap])
            found.append((Step(tag, mark, tuple(others)), members))
            earlier.append(mark)
    if variants:
        merged = {node for mark in variants for node in _flat(clusters[mark])}
        unmarked = [""] if "" in clusters and "" not in variants else []
        step = Step(tag, conditions=tuple(_not("mark", earlier + unmarked)))
        found.append((step, _only(siblings, merged.__contains__)))
    if rest and "" not in variants:
        found.append((_rest(tag, rest, [mark for mark in clusters if mark]), rest))
    return found


def _rest(tag: str, rest: Siblings, taken: list[str]) -> Step:
    nodes = _flat(rest)
    if len(taken) > 2 and not any(node.marks for node in nodes):
        return Step(tag, conditions=(Condition("mark", ""),))
    return Step(tag, conditions=tuple(_not("mark", taken)))


def _variants(clusters: dict[str, Siblings]) -> list[str]:
    """The marks of clusters that are one list, as odd and even rows are."""
    lists = [mark for mark, members in clusters.items() if len(_flat(members)) > len(members)]
    if not lists or len(clusters) < 2:
        return []
    main = evenly(_flat(clusters[lists[0]]), 10)
    if mean(sum(inner.tag == TEXT for inner in node.walk(4)) for node in main) < 2:
        return []
    variants = [
        mark
        for mark, members in clusters.items()
        if mark == lists[0] or are_alike(main, evenly(_flat(members), 10))
    ]
    return variants if len(variants) > 1 else []


class _Divider:
    def __init__(self, offer_both: bool) -> None:
        self.steps: list[Step] = []
        self._offer_both = offer_both

    def by_caption(self, step: Step, siblings: Siblings) -> None:
        nodes = _flat(siblings)
        is_single = len(nodes) == len(siblings)
        is_small = not any(node.has_more_than(_CAPTIONED_SIZE) for node in evenly(nodes, 5))
        if is_single and not is_small:
            return self.by_position(step, siblings)
        kinds = ["column"] * (step.tag in ("td", "th")) + ["before", "under", "after", "lead"]
        found = {cue: _captions(siblings, cue, is_small) for cue in kinds}
        # A list that follows its heading may come to stand under lesser ones.
        preferred = "under" if step.tag in ("ul", "ol") else "column"
        cue = max(reversed(kinds), key=lambda cue: (_cover(found[cue]), cue == preferred))
        captions = found[cue]
        if is_single or _cover(captions) < _CAPTIONED * len(nodes):
            captions = {name: count for name, count in captions.items() if name.endswith(":")}
        if cue == "lead" and _cover(captions) < _CAPTIONED * len(nodes) and _is_long_list(siblings):
            captions = {}  # A few titles have a colon.
        if not captions or (step.mark and len(captions) == 1 and is_single):
            return self.by_position(step, siblings)
        by_value: dict[str, dict[Node | None, list[Node]]] = {}
        for node in nodes:
            value = next((value for value in cues(node, cue) if value in captions), "")
            by_value.setdefault(value, {}).setdefault(node.parent, []).append(node)
        for value, members in by_value.items():
            conditions = [Condition(cue, value)] if value else _not(cue, captions)
            self.by_position(_with(step, *conditions), list(members.values()))
        is_list = cue != "column" and len(nodes) > 2 * len(siblings) and not nodes[0].is_inline
        if is_list and len(by_value) > 1 and self._offer_both and are_alike(nodes):
            self.steps.append(step)
        return None

    def by_position(self, step: Step, siblings: Siblings, splits: int = _SPLITS) -> None:
        nodes = _flat(siblings)
        sizes = Counter(map(len, siblings))
        most = max(sizes)
        if most == 1:
            return self.steps.append(step)
        is_fixed = len(siblings) > 1 and max(sizes.values()) >= 0.8 * len(siblings)
        is_leaf = all(map(_is_leaf, evenly(nodes, 20)))
        is_cell = step.tag in ("td", "th")
        alike = are_alike(nodes)
        has_places = most <= (_MANY if is_cell else 2 * _FEW if is_leaf else _FEW) and (
            is_fixed or is_cell or (most <= 4 and step.tag != "a")
        )
        may_split = splits and not alike and not (has_places and (is_fixed or is_cell))
        if may_split and (condition := _best_split(nodes)):
            for side in (condition, condition.but(negated=True)):
                self.by_position(_with(step, side), _only(siblings, side.holds), splits - 1)
            if self._offer_both and splits == _SPLITS:
                self.steps.append(step)
            return None
        is_list = not has_places or (alike and not is_fixed and not is_cell)
        may_be_list = is_list or (alike and self._offer_both) or (is_leaf and not is_fixed)
        if may_be_list:
            self.steps.append(step)
        if has_places and (not is_list or self._offer_both):
            self.steps += [step.but(index=index) for index in range(most)]
        elif is_leaf and self._offer_both and step.tag == "li" and len(siblings) > 1:
            self.steps.append(step.but(index=0))  # A list of facts opens with the same one.
        return None


def _is_leaf(node: Node) -> bool:
    """Whether it holds one thing, however wrapped. `<li><article>…</article></li>` holds many."""
    return len(node.children) < 2 and not node.has_more_than(_FEW)


def _is_long_list(siblings: Siblings) -> bool:
    """Whether they are a list's records, or one part of each."""
    nodes = _flat(siblings)
    if len(nodes) == len(siblings):
        return len(nodes) > _FEW * len({node.page for node in nodes})
    return len(nodes) > _FEW * len(siblings) and nodes[0].has_more_than(_FEW) and are_alike(nodes)


def _cover(captions: dict[str, int]) -> int:
    return sum(captions.values())


def _captions(siblings: Siblings, cue: str, is_small: bool) -> dict[str, int]:
    """The values of a cue that are the template's words, with how many nodes each names."""
    sample = siblings if len(siblings) <= _MANY else evenly(siblings, _MANY)
    census = _Census(sample, cue)
    found = {
        value
        for value in census.stable
        if (cue == "under" or census.nodes[value] <= 1.1 * census.parents[value])
        and (value.endswith(":") or (len(sample) > 1 and census.parents[value] * 2 >= len(sample)))
    }
    if not found:
        return {}
    if is_small and sum(census.nodes[value] for value in found) >= _CAPTIONED * len(_flat(sample)):
        found.update(v for v in _Census(siblings, cue).nodes if v.endswith(":"))
    return Counter(
        value
        for node in _flat(siblings)
        for value in cues(node, cue)
        if value in found and (cue != "lead" or _says_more(node, value))
    )


def _says_more(node: Node, lead: str) -> bool:
    text = short_text(node)
    return (
        "0" in lead
        or bool(text.partition(":")[2])
        or as_caption(text).strip(":") != lead.strip(":")
    )


def _best_split(nodes: list[Node]) -> Condition | None:
    """The condition that leaves the nodes on each side most alike, if it helps much."""
    kinds = ("shape", "has", "previous") if nodes[0].tag != TEXT else ("shape", "previous", "next")
    sample = [
        {(cue, value) for cue in kinds for value in cues(node, cue)}
        for node in evenly(nodes, _MANY)
    ]
    counts = Counter(trait for traits in sample for trait in sorted(traits))

    def disorder(some: list[set[tuple[str, str]]]) -> float:
        shares = Counter(trait for traits in some for trait in traits).values()
        return sum(count * (1 - count / len(some)) for count in shares)

    def left(trait: tuple[str, str]) -> float:
        sides = [[t for t in sample if (trait in t) == side] for side in (True, False)]
        return sum(map(disorder, sides)) * (1 + kinds.index(trait[0]) / 4)

    candidates = [t for t, count in counts.most_common(30) if 1 < count < len(sample)]
    best = min(candidates, key=left, default=None)
    return Condition(*best) if best and left(best) < 0.85 * disorder(sample) else None
