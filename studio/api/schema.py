from inspect import cleandoc
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiResponse

from studio.api.errors import ErrorSerializer

FAILURE = OpenApiResponse(
    ErrorSerializer,
    "400: invalid input. 401: not signed in. 403: not allowed to this role, or no CSRF token. "
    "404: no such thing in your projects. 409: changed meanwhile. 413: over a limit.",
)


class Schema(AutoSchema):
    """Gives every operation the API's one error shape, and the least role that may call it."""

    def get_description(self) -> str:  # type: ignore[override]
        """The handler's own docstring. Those of view classes are about the code."""
        return cleandoc(getattr(self.view, self.method.lower()).__doc__ or "")

    def get_extensions(self) -> dict[str, Any]:
        least_role = getattr(self.view, "least_role", None)
        return {"x-role": least_role(self.method)} if least_role else {}

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        bodies = super()._get_response_bodies(direction)
        failure = self._get_response_for_code(FAILURE, "4XX")  # type: ignore[no-untyped-call]
        return {**bodies, "4XX": failure}
