"""Frozen dataclasses to JSON values and back, checked against their annotations.

A field at its default is left out, which keeps files small and lets later formats add fields.
"""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import MISSING
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from studio.engine.errors import ExtractorError

T = TypeVar("T")

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LARGEST_NUMBER = 2**53
_SCALARS = frozenset({str, int, bool, float})


def dump(instance: Any) -> dict[str, Any]:
    return {
        name: value if type(value) in _SCALARS else _dump(value)
        for name, default in _defaults(instance.__class__)
        if (value := getattr(instance, name)) != default
    }


@cache
def _defaults(kind: Any) -> list[tuple[str, object]]:
    return [(field.name, field.default) for field in dataclasses.fields(kind)]


def _dump(value: object) -> object:
    if isinstance(value, tuple):
        return [item if type(item) in _SCALARS else _dump(item) for item in value]
    return dump(value) if hasattr(value, "__dataclass_fields__") else value


def load(kind: type[T], data: object, where: str) -> T:
    """Build a `kind` from `data`, or raise an ExtractorError that says where it is wrong."""
    return cast(T, _load(kind, data, where))


def refuse_unknown_keys(data: Iterable[str], known: Iterable[str], where: str) -> None:
    """A mistyped key would else be passed over in silence."""
    if unknown := set(data).difference(known):
        raise ExtractorError(f"{where} has the unknown key {min(unknown)!r:.40}.")


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _is_sound(data: object) -> bool:
    """Python's JSON reader lets in NaN, numbers of any size and halves of surrogate pairs."""
    if isinstance(data, str):
        return data.isascii() or not _SURROGATE.search(data)
    return not isinstance(data, int | float) or abs(data) <= _LARGEST_NUMBER


def _load(kind: Any, data: object, where: str) -> object:
    if (type(data) is kind or (kind is float and type(data) is int)) and _is_sound(data):
        return data
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is tuple and isinstance(data, list):
        return tuple([_load(arguments[0], item, where) for item in data])
    if origin is Literal and data in arguments:
        return data
    if origin in (Union, UnionType) and NoneType in arguments:
        return None if data is None else _load(arguments[0], data, where)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(data, dict):
        hints = _hints(kind)
        refuse_unknown_keys(data, hints, where)
        for field in dataclasses.fields(kind):
            if field.default is field.default_factory is MISSING and field.name not in data:
                raise ExtractorError(f"{where} lacks {field.name!r}.")
        return kind(**{key: _load(hints[key], data[key], f"{where}.{key}") for key in data})
    raise ExtractorError(f"{where} cannot be {data!r:.40}.")
