"""The extractor file: JSON with a format version. It holds data, never code."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from studio.engine.errors import ExtractorError
from studio.engine.fields import Field
from studio.engine.schema import load, refuse_unknown_keys
from studio.engine.template import Template
from studio.engine.templates import load_template

FORMAT = "trinity-studio-extractor"
FORMAT_VERSION = 1


class Contents(NamedTuple):
    template: Template
    fields: tuple[Field, ...]
    labels: Mapping[str, tuple[str, ...]]
    row: str | None
    locale: str | None
    version: int | None


def write(contents: Contents) -> str:
    """One line a key, so that all but the template can be read and compared by eye."""
    data = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "version": contents.version,
        "locale": contents.locale,
        "fields": [field.to_dict() for field in contents.fields],
        "labels": {name: list(groups) for name, groups in sorted(contents.labels.items())},
        "row": contents.row,
        "template": contents.template.to_dict(),
    }
    lines = (f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read(text: str | bytes) -> Contents:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ExtractorError(f"This is not an extractor file: it is not JSON ({error}).") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ExtractorError(f'This is not an extractor file: its "format" is not "{FORMAT}".')
    format_version = load(int, data.get("format_version"), "The extractor file's format_version")
    if format_version != FORMAT_VERSION:
        raise ExtractorError(
            f"The extractor file has format version {format_version}, and this Trinity Studio "
            f"reads version {FORMAT_VERSION}. A newer release may read it."
        )
    try:
        return _contents(data)
    except ExtractorError as error:
        raise ExtractorError(f"The extractor file is damaged: {error}") from None
    except RecursionError:
        raise ExtractorError("The extractor file is damaged: it is nested too deeply.") from None


def _field(data: object) -> Field:
    field = Field.from_dict(entries := load(dict, data, "fields"))
    refuse_unknown_keys(entries, field.to_dict(), f"the field {field.name!r}")
    return field


def _contents(data: dict[str, Any]) -> Contents:
    refuse_unknown_keys(data, ("format", "format_version", *Contents._fields), "it")
    fields = load(list, data.get("fields"), "fields")
    labels = load(dict, data.get("labels"), "labels")
    row, locale, version = data.get("row"), data.get("locale"), data.get("version")
    return Contents(
        load_template(data.get("template")),
        tuple(map(_field, fields)),
        {name: load(tuple[str, ...], groups, "labels") for name, groups in labels.items()},
        None if row is None else load(str, row, "row"),
        None if locale is None else load(str, locale, "locale"),
        None if version is None else load(int, version, "version"),
    )
