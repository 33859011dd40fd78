"""Putting fields' routes into a template, as groups."""

from collections.abc import Mapping, Sequence

from studio.engine.induce.sample import Sample
from studio.engine.rules import NestedTemplate, Route, Standing, describe_values, generated_names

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
    entries = {group.name: (group, route) for group, route in template.routes.items()}
    used = {group for some in others.values() for group in some}
    fresh = (name for name in generated_names() if name not in entries)

    def is_twin(route: Route, other: Route) -> bool:
        return (
            len(other.path) == len(route.path)
            and other.reading.lens.attribute == route.reading.lens.attribute
            and all(a.tag == b.tag for a, b in zip(other.path, route.path, strict=True))
            and sample.texts(other) == sample.texts(route)
        )

    labels: dict[str, tuple[str, ...]] = dict.fromkeys(wanted, ())
    for field, routes in wanted.items():
        for route, standing in routes:
            own = (n for n in named[field] if n not in labels[field])
            same = (n for n in own if entries[n][1].path == route.path)
            twins = (
                n for n, (_, other) in entries.items() if n not in used and is_twin(route, other)
            )
            name = next(same, None) or next(twins, None) or next(fresh)
            values = [(page, text) for page, some in sample.texts(route).items() for text in some]
            group, constant = describe_values(name, values, len(sample.roots))
            joins = name in named[field] and entries[name][0].joins
            entries[name] = (
                group.but(standing=standing, joins=joins),
                route._replace(constant=constant),
            )
            used.add(name)
            labels[field] += (name,)
    return template.with_routes(dict(entries.values())).knowing_lists(sample.roots), labels
