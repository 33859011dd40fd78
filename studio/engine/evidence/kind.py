"""A kind: fields with their traits. It is read from a file, or gathered from labelled sites."""

import tomllib
from collections import ChainMap, Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from importlib.resources import files
from itertools import chain, zip_longest
from typing import Any, Self, TypeVar

from studio.engine.errors import ExtractorError
from studio.engine.evidence.shapes import PARTS
from studio.engine.extract import Extractor
from studio.engine.features import Traits, Vocabulary, plain
from studio.engine.fields import Field
from studio.engine.stored import Stored, load

T = TypeVar("T")

KINDS = ("product", "recipe", "article", "job")
MAX_KIND_SIZE, _MOST_FIELDS = 100_000, 100
_EXAMPLES_KEPT = 60
# Values on another site may be this many times shorter or longer than those that were seen.
_LEEWAY = 2


class _File(Stored, frozen=True):
    fields: dict[str, dict[str, Any]]
    name: str = ""


@dataclass(frozen=True)
class Kind:
    name: str
    fields: tuple[Field, ...]
    traits: Mapping[str, Traits]
    text: str = ""
    """Its file, if it has one."""

    @staticmethod
    def named(name: str) -> "Kind":
        if name not in KINDS:
            raise ExtractorError(f"There is no kind {name!r:.60}. Choose {', '.join(KINDS)}.")
        return _built_in(name)

    @classmethod
    def loads(cls, text: str) -> Self:
        if len(text) > MAX_KIND_SIZE:
            raise ExtractorError(f"A kind's file has at most {MAX_KIND_SIZE:,} characters.")
        try:
            file = load(_File, tomllib.loads(text), "kind")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise ExtractorError(f"This is not a kind's file: it is not TOML ({error}).") from None
        if not 0 < len(file.fields) <= _MOST_FIELDS:
            raise ExtractorError(f"A kind has 1 to {_MOST_FIELDS} fields, each a [fields.NAME].")
        read = [_read(name, entries) for name, entries in file.fields.items()]
        return cls(file.name, tuple(f for f, _ in read), {f.name: t for f, t in read}, text)

    @classmethod
    def of(cls, kind: "Kind | None", like: Sequence[Extractor]) -> Self:
        """The fields of a kind and of labelled sites, with all that is known of each."""
        if not all(each.is_labelled for each in like):
            raise ExtractorError("An extractor with no labelled field shows nothing to look for.")
        own = {field.name: field for field in kind.fields} if kind else {}
        seen: dict[str, list[Traits]] = {}
        for extractor in like:
            for field in extractor.fields:
                if field.name in extractor.labels:
                    own.setdefault(field.name, _for_any_site(field))
                    seen.setdefault(field.name, []).extend(_traits_in(extractor, field.name))
        traits = {name: _merged(some, own[name]) for name, some in seen.items()}
        for lent in (kind.traits if kind else {}, *_borrowed(traits)):
            traits |= {n: _enriched(traits[n], t) if n in traits else t for n, t in lent.items()}
        return cls(kind.name if kind else "", tuple(own.values()), traits)


def _built_in(name: str) -> Kind:
    return Kind.loads((files(__package__) / "kinds" / f"{name}.toml").read_text("utf-8"))


def _read(name: str, entries: dict[str, Any]) -> tuple[Field, Traits]:
    settings = {each.name for each in fields(Field)} - {"name"}
    own = {"name": name} | {k: v for k, v in entries.items() if k in settings}
    field = Field.from_dict(own, f"fields.{name}")
    rest = {"shape": _shape(field)} | {k: v for k, v in entries.items() if k not in settings}
    return field, load(Traits, rest, f"fields.{name}")


def _shape(field: Field) -> str:
    return field.type.value if field.type in ("price", "date", "url") else "text"


def _for_any_site(field: Field) -> Field:
    return Field(field.name, field.type, required=field.required, value_map=field.value_map)


def _traits_in(extractor: Extractor, field: str) -> list[Traits]:
    """An extractor of an earlier release has none, but its baseline has some values."""
    groups = [extractor.template.by_name[name] for name in extractor.labels[field][:1]]
    if groups and groups[0].traits:
        return [groups[0].traits]
    seen = extractor.baseline.values(field) if extractor.baseline else []
    return [
        Traits(
            length=(group.likeness.shortest, group.likeness.longest),
            examples=tuple(value.text for value in seen),
            in_title=bool(seen) and all(value.in_title for value in seen),
            words=tuple({value.name: None for value in seen if value.name}),
        )
        for group in groups
    ]


def _pooled(lists: Iterable[Sequence[T]]) -> tuple[T, ...]:
    """The commonest first, and of those the ones that stand first in their lists."""
    counts = Counter(each for each in chain(*zip_longest(*lists)) if each is not None)
    return tuple(each for each, _ in counts.most_common())


def _merged(sites: Sequence[Traits], field: Field) -> Traits:
    if not sites:
        return load(Traits, {"shape": _shape(field)}, field.name)

    def most(votes: Iterable[bool]) -> bool:
        return sum(votes) * 2 >= len(sites)

    shapes = [each.shape for each in sites if each.shape != "text"]
    return Traits(
        keys=_pooled(each.keys for each in sites),
        words=_pooled(each.words for each in sites),
        hints=_pooled(each.hints for each in sites),
        tags=_pooled(each.tags for each in sites),
        shape=Counter(shapes).most_common()[0][0] if len(shapes) * 2 > len(sites) else "text",
        length=(
            min(each.length[0] for each in sites) // _LEEWAY,
            max(each.length[1] for each in sites) * _LEEWAY + 10,
        ),
        examples=_pooled(each.examples for each in sites)[:_EXAMPLES_KEPT],
        many=most(each.many for each in sites),
        varies=all(each.varies for each in sites),
        in_title=most(each.in_title for each in sites),
        struck=all(each.struck for each in sites),
        listed=sites[0].listed if len({each.listed for each in sites}) == 1 else None,
        telling=True,
    )


def _borrowed(traits: Mapping[str, Traits]) -> list[dict[str, Traits]]:
    """What the built-in kinds know of these fields: "Marke" is another word for `manufacturer`.

    For each field, the kind that has most of the fields speaks. So do the common fields.
    """

    def counterparts(kind: Kind) -> dict[str, Traits]:
        known = {name: each.but(words=(name, *each.words)) for name, each in kind.traits.items()}
        by_word = {plain(word): each for each in known.values() for word in each.words}
        by_word |= {plain(name): each for name, each in known.items()}
        by_key = {key: each for each in known.values() for key in each.keys}
        return {
            name: found
            for name, own in traits.items()
            if (found := by_word.get(plain(name)) or by_key.get("".join(own.keys[:1])))
        }

    if not traits:
        return []
    found = sorted((counterparts(_built_in(name)) for name in reversed(KINDS)), key=len)
    return [dict(ChainMap(*reversed(found))), counterparts(_built_in("common"))]


def _enriched(seen: Traits, written: Traits) -> Traits:
    """What sites have shown comes first: if one calls its price "MSRP", that is not avoided."""
    lists = {
        name: tuple(dict.fromkeys((*getattr(seen, name), *getattr(written, name))))
        for name in ("keys", "words", "hints", "avoid", "tags")
    }
    if seen.shape != "text":  # Sites state an image or a price in many keys, and favour none.
        lists["keys"] = tuple(dict.fromkeys((*written.keys, *seen.keys)))
    if not seen.examples:
        return written.but(**lists)
    lists["avoid"] = tuple(
        word for word in lists["avoid"] if not any(map(Vocabulary([word]).match, seen.words))
    )
    is_shaped = written.shape in ("date", "phone") and any(
        map(PARTS[written.shape].search, seen.examples)
    )
    shape = written.shape if is_shaped else seen.shape
    return seen.but(**lists, shape=shape, usual=seen.usual or written.usual)
