"""What can make a row: an element that repeats, or a run of siblings that does.

Repetitions are named after their elements' tags alone, so a name outlives a change of labels.
"""

from collections.abc import Mapping
from dataclasses import replace
from zlib import crc32

from studio.engine.rules.notation import describe
from studio.engine.rules.steps import Path
from studio.engine.rules.template import Repetition


def repetitions(paths: Mapping[str, Path]) -> list[Repetition]:
    """Outermost first."""
    under: dict[tuple[str, ...], dict[Path, list[str]]] = {}
    for group, path in paths.items():
        for depth, step in enumerate(path):
            if step.repeats:
                tags = tuple(each.tag for each in path[:depth])
                under.setdefault(tags, {}).setdefault(path[: depth + 1], []).append(group)

    def repetition(name: str, description: str, units: list[Path], is_run: bool) -> Repetition:
        groups = [group for unit in units for group in members[unit]]
        heights = {group: len(paths[group]) - len(units[0]) for group in groups}
        first = min(unit[-1].earliest for unit in units)
        openers = frozenset(g for u in units if u[-1].earliest == first for g in members[u])
        return Repetition(f"R{crc32(name.encode()):08x}", description, heights, is_run, openers)

    found = []
    for tags in sorted(under, key=len):
        members, place = under[tags], ">".join(tags)
        elements, has_records = [], False
        for tag in dict.fromkeys(unit[-1].tag for unit in members):
            units = _largest({u: members[u] for u in members if u[-1].tag == tag}, len(tags) + 1)
            elements.append(repetition(f"{place}>{tag}", describe(units[0][-1]), units, False))
            has_records |= len(elements[-1].heights) > 1 and units[0][-1].repeats == "adjacent"
        units = _largest(members, len(tags))
        names = " ".join(dict.fromkeys(describe(unit[-1]) for unit in units[:4]))
        run = repetition(f"{place}~", f"run of {names}", units, True)
        if len(run.heights) > 1:
            # Beside records that follow one another, the rest is likelier to be headings.
            found.append(replace(run, is_likely=not has_records))
        body = [unit for unit in units if members[unit][0] not in run.openers]
        if len(body) > 1:
            headed = repetition(f"{place}~~", f"run of {names}, under headings", body, True)
            found.append(replace(headed, is_likely=False))
        found += elements
    return found


def _largest(members: Mapping[Path, list[str]], depth: int) -> list[Path]:
    """The units that can be the same down to `depth`, and that hold the most groups."""
    classes: list[list[Path]] = []
    for unit in sorted(members, key=lambda unit: -len(members[unit])):
        home = next((each for each in classes if _may_meet(unit[:depth], each[0])), None)
        if home is None:
            classes.append([unit])
        else:
            home.append(unit)
    return max(classes, key=lambda units: sum(len(members[unit]) for unit in units))


def _may_meet(path: Path, other: Path) -> bool:
    return not any(a is not b and a.excludes(b) for a, b in zip(path, other, strict=False))
