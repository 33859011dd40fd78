"""Putting fields' routes into a template, as groups."""

from collections.abc import Mapping, Sequence

from studio.engine.induce.sample import Sample
from studio.engine.rules import (
    Group,
    NestedTemplate,
    Route,
    Standing,
    describe_values,
    generated_names,
)

Labels = Mapping[str, tuple[str, ...]]


def graft(
    template: NestedTemplate,
    sample: Sample,
    wanted: Mapping[str, Sequence[tuple[Route, Standing]]],
    named: Labels,
    others: Labels,
) -> tuple[NestedTemplate, Labels]:
    """A `named` group keeps its name. So does a free one that gives just what a new route gives.

    `others` are the labels that stay as they are.
    """
    used = {group for some in others.values() for group in some}
    fresh = (name for name in generated_names() if name not in template.by_name)
    changed: dict[Group, Route] = {}
    labels: dict[str, tuple[str, ...]] = dict.fromkeys(wanted, ())
    for field, routes in wanted.items():
        for route, standing in routes:
            texts = sample.texts(route)
            own = (n for n in named[field] if n not in labels[field])
            same = (n for n in own if template.route(n).path == route.path)
            free = (n for n in template.groups_along(route) if n not in used)
            twins = (n for n in free if _gives(template.route(n), texts, sample))
            name = next(same, None) or next(twins, None) or next(fresh)
            values = [(page, text) for page, some in texts.items() for text in some]
            group, constant = describe_values(name, values, len(sample.roots))
            joins = name in named[field] and template.by_name[name].joins
            changed[group.but(standing=standing, joins=joins)] = route._replace(constant=constant)
            used.add(name)
            labels[field] += (name,)
    return template.rerouted(changed).knowing_lists(sample.roots), labels


def _gives(route: Route, texts: Mapping[int, list[str]], sample: Sample) -> bool:
    """Page by page, since nearly every other group fails on the first."""
    return all(sample.only({page}).texts(route)[page] == some for page, some in texts.items())
