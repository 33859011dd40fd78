"""A field's witnesses: what each says on a page, and switching one off or on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from studio.engine import Extractor, Page, Value
from studio.engine.features import gist
from studio.engine.rules import Witness
from studio.extractors.evidence import Silenced
from studio.extractors.teaching import Lesson


@dataclass(frozen=True)
class Testimony:
    field: str
    witness: Witness
    values: list[Value]
    agrees: bool | None
    """Whether it says what the field has, in whatever form. None if it is silent."""


def on_page(extractor: Extractor, page: Page) -> Iterator[Testimony]:
    """Also of those that are switched off, so that a person can see what they would say."""
    heard = extractor
    for name in extractor.labels:
        for witness in (each for each in extractor.witnesses(name) if each.standing.off):
            heard = replace(heard, template=heard.template.switched(witness.name, off=False))
    match = heard.matcher(page)
    rows, _ = extractor.cells(match if heard is extractor else extractor.matcher(page))
    captured = sorted(match.captured, key=lambda value: value.trail)
    for name in extractor.labels:
        final = {gist(value.text) for row in rows for value in row.get(name, ())}
        for witness in extractor.witnesses(name):
            own = (each for each in captured if each.group in witness.groups)
            values = [Value(each.text, each.group, each.certainty, each.place) for each in own]
            agrees = {gist(value.text) for value in values} == final if values else None
            yield Testimony(name, witness, values, agrees)


def switch(lesson: Lesson, field: str, name: str, off: bool) -> str:
    """Gives the change in words."""
    field = lesson.spelt(field)
    after = lesson.extractor.switched(field, name, off=off)
    note = Silenced(next(each.place for each in after.witnesses(field) if each.name == name))
    others = [each for each in lesson.notes.get(field, []) if each != note]
    lesson.keep(after, {field: others + [note] * off})
    return f"Switched {'off' if off else 'on'} the witness {note.off} of {field}"
