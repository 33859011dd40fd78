"""What the engine writes to files: frozen structs, which msgspec checks as it reads them."""

from typing import Annotated, Any, Self, TypeVar

import msgspec

from studio.engine.errors import ExtractorError

T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Stored(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A field at its default is left out of the file, and a mistyped key is refused."""

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain


def load(kind: type[T], data: object, where: str) -> T:
    """Build a `kind` from JSON values, or raise an error that says where they are wrong."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise ExtractorError(f"{where}: {str(error).replace('`$', f'`{where}')}.") from None
