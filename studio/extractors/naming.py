"""A stored extractor file has its fields' names as they were. This gives it today's."""

from collections.abc import Mapping
from dataclasses import replace

from studio.engine import Extractor
from studio.engine.extract import Layout


def todays_names(then: Mapping[str, str], today: Mapping[str, str]) -> dict[str, str]:
    """Today's name for each old one, given both by field key.

    A field that was deleted is left out, unless a new one has taken its name.
    """
    kept = {name: today[key] for key, name in then.items() if key in today}
    free = {name.casefold(): name for name in today.values() if name not in kept.values()}
    lost = (name for name in then.values() if name not in kept)
    return kept | {name: free.pop(name.casefold()) for name in lost if name.casefold() in free}


def renamed(extractor: Extractor, names: Mapping[str, str]) -> Extractor:
    """Fields without a new name are dropped. So is the baseline, if any name changes."""
    if all(names.get(field.name) == field.name for field in extractor.fields):
        return extractor

    def relabelled(layout: Layout) -> Layout:
        labels = {names[old]: groups for old, groups in layout.labels.items() if old in names}
        return layout._replace(labels=labels)

    others = map(relabelled, extractor.layouts)
    return replace(
        extractor,
        fields=tuple(replace(f, name=names[f.name]) for f in extractor.fields if f.name in names),
        labels=relabelled(extractor.layout).labels,
        layouts=tuple(layout for layout in others if any(layout.labels.values())),
        baseline=None,
    )
