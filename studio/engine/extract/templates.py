"""Stored templates, read back as the kind that their learner makes."""

import zlib
from base64 import b85decode, b85encode
from typing import Any

import msgspec

from studio.engine.errors import ExtractorError
from studio.engine.limits import MB
from studio.engine.papers import TokenTemplate
from studio.engine.rules import ASTRAY, REFUSED, NestedTemplate, Template
from studio.engine.stored import load

_KINDS: dict[str, type[Template]] = {
    "nested": NestedTemplate,
    "trinity": TokenTemplate,
    "pairwise": TokenTemplate,
}
# Two backups together must not outvote the rule that they stood in for.
_BACKUP_WEIGHT = 0.15
# Nothing says whether its learning pages raised these worries too, as many right pages do.
_OLD_GROUP = {"joins": True, "habit": {"tolerated": [ASTRAY, REFUSED, "differs"]}}
# The papers' templates hold the markup around their groups word for word, which deflates to a
# sixth. Up to this many bytes they stay legible.
_LEGIBLE, _MOST_UNPACKED = 16_000, 64 * MB


def dump_template(template: Template) -> dict[str, Any]:
    text = msgspec.json.encode(template)
    if isinstance(template, TokenTemplate) and _LEGIBLE < len(text) < _MOST_UNPACKED:
        return {"learner": template.learner, "packed": b85encode(zlib.compress(text, 9)).decode()}
    return template.to_dict()


def _unpacked(packed: object) -> object:
    try:
        deflated = b85decode(load(str, packed, "template.packed"))
        return msgspec.json.decode(zlib.decompressobj().decompress(deflated, _MOST_UNPACKED))
    except (ValueError, zlib.error, msgspec.DecodeError):
        raise ExtractorError("template.packed is cut short, altered or too large.") from None


def load_template(data: object) -> Template:
    entries = load(dict, data, "template")
    if "packed" in entries:
        entries = load(dict, _unpacked(entries["packed"]), "template")
    learner = load(str, entries.get("learner"), "template.learner")
    if learner not in _KINDS:
        raise ExtractorError(f"template.learner cannot be {learner!r:.40}.")
    template = load(
        _KINDS[learner], entries if "format" in entries else _upgraded(entries), "template"
    )
    template.check()
    return template


def _upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 as format 2. This is the whole conversion, for files and stored drafts alike.

    Its groups added up in a field, a reading named its attribute itself, and a rule's second
    places were its `backups`.
    """

    def each(items: object) -> list[dict[str, Any]]:
        return load(list[dict[str, Any]], items, "template")

    def source(entries: dict[str, Any]) -> dict[str, Any]:
        reading = dict(load(dict, entries.get("reading", {}), "template.rules"))
        reading["lens"] = {"attribute": reading.pop("attribute", "")}
        upgraded = entries | {"reading": reading}
        if backups := upgraded.pop("backups", None):
            weak = {"standing": {"weight": _BACKUP_WEIGHT}}
            upgraded["seconds"] = [source(backup) | weak for backup in each(backups)]
        return upgraded

    new = old | {"format": 2, "groups": [g | _OLD_GROUP for g in each(old.get("groups"))]}
    return new | {"rules": list(map(source, each(old["rules"])))} if "rules" in old else new
