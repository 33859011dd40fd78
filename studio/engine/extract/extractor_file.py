"""The extractor file: JSON with a format version. It holds data, never code."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec

from studio.engine.errors import ExtractorError
from studio.engine.extract.profile import Baseline
from studio.engine.extract.templates import dump_template, load_template
from studio.engine.fields import Field
from studio.engine.rules import Template
from studio.engine.stored import load

FORMAT = "trinity-studio-extractor"
FORMAT_VERSION = 2


class Layout(NamedTuple):
    """Another design of the site, labelled with the same fields."""

    template: Template
    labels: Mapping[str, tuple[str, ...]]
    row: str | None = None

    def to_dict(self) -> dict[str, Any]:
        labels = _written(self.labels)
        return {"labels": labels, "row": self.row, "template": dump_template(self.template)}

    @classmethod
    def from_dict(cls, data: object) -> "Layout":
        refuse_unknown_keys(entries := load(dict, data, "layouts"), cls._fields, "a layout")
        return _layout(entries)


class Contents(NamedTuple):
    template: Template
    fields: tuple[Field, ...]
    labels: Mapping[str, tuple[str, ...]]
    row: str | None
    locale: str | None
    version: int | None
    baseline: Baseline | None
    layouts: tuple[Layout, ...]
    address: str | None


def write(contents: Contents) -> str:
    """One line a key, so that all but the template can be read and compared by eye."""
    data = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "version": contents.version,
        "locale": contents.locale,
        "address": contents.address,
        "fields": [field.to_dict() for field in contents.fields],
        "labels": _written(contents.labels),
        "row": contents.row,
        "template": dump_template(contents.template),
        "layouts": [layout.to_dict() for layout in contents.layouts],
        "baseline": contents.baseline and contents.baseline.to_dict(),
    }
    lines = (f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _written(labels: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    return {name: list(groups) for name, groups in sorted(labels.items())}


def read(text: str | bytes) -> Contents:
    try:
        data = json.loads(text)
        msgspec.json.encode(data)  # Refuses half a surrogate pair, which Python's reader lets in.
    except (ValueError, RecursionError) as error:
        raise ExtractorError(f"This is not an extractor file: it is not JSON ({error}).") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ExtractorError(f'This is not an extractor file: its "format" is not "{FORMAT}".')
    format_version = load(int, data.get("format_version"), "The extractor file's format_version")
    if not 1 <= format_version <= FORMAT_VERSION:
        raise ExtractorError(
            f"The extractor file has format version {format_version}, and this Trinity Studio "
            f"reads up to version {FORMAT_VERSION}. A newer release may read it."
        )
    try:
        return _contents(data)
    except ExtractorError as error:
        raise ExtractorError(f"The extractor file is damaged: {error}") from None
    except RecursionError:
        raise ExtractorError("The extractor file is damaged: it is nested too deeply.") from None


def refuse_unknown_keys(data: Iterable[str], known: Iterable[str], where: str) -> None:
    if unknown := set(data).difference(known):
        raise ExtractorError(f"{where} has the unknown key {min(unknown)!r:.40}.")


def _layout(data: dict[str, Any]) -> Layout:
    labels, row = load(dict, data.get("labels"), "labels"), data.get("row")
    return Layout(
        load_template(data.get("template")),
        {name: load(tuple[str, ...], groups, "labels") for name, groups in labels.items()},
        None if row is None else load(str, row, "row"),
    )


def _contents(data: dict[str, Any]) -> Contents:
    refuse_unknown_keys(data, ("format", "format_version", *Contents._fields), "it")
    fields = load(list, data.get("fields"), "fields")
    template, labels, row = _layout(data)
    locale, version, baseline = data.get("locale"), data.get("version"), data.get("baseline")
    return Contents(
        template,
        tuple(map(Field.from_dict, fields)),
        labels,
        row,
        None if locale is None else load(str, locale, "locale"),
        None if version is None else load(int, version, "version"),
        None if baseline is None else Baseline.from_dict(baseline),
        tuple(map(Layout.from_dict, load(list, data.get("layouts", []), "layouts"))),
        None if (address := data.get("address")) is None else load(str, address, "address"),
    )
