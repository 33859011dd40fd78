"""Every failure of the API has one shape: a sentence to show, a code, and problems by input."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404
from rest_framework import exceptions, serializers, status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from studio.engine import LimitError, StudioError
from studio.engine.limits import UPLOAD_PAGES

NOT_FOUND = "This was deleted, or you no longer have access to it."


class ConflictError(exceptions.APIException):
    """The request was made for a state that no longer holds."""

    status_code = status.HTTP_409_CONFLICT
    default_code = "conflict"


class TooLargeError(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_code = "over_limit"


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="What went wrong, ready to show.")
    code = serializers.CharField()
    inputs = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="The problems of each input, by its dotted path. Often empty.",
    )


def error_body(
    detail: object, code: object, inputs: Mapping[str, list[str]] | None = None
) -> dict[str, object]:
    return {"detail": detail, "code": code, "inputs": inputs or {}}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """An error that is not the request's own is left to `studio.server.views.server_error`."""
    error = _translate(error)
    response = exception_handler(error, context)
    if response is None or not isinstance(error, exceptions.APIException):
        return response
    if isinstance(error, exceptions.ValidationError):
        problems = list(_problems(error.detail))
        inputs: dict[str, list[str]] = {}
        for path, problem in problems:
            inputs.setdefault(path, []).append(problem)
        detail = " ".join(f"{path}: {problem}" if path else problem for path, problem in problems)
        response.data = error_body(detail, "invalid", inputs)
    else:
        response.data = error_body(error.detail, error.get_codes())
    return response


def _translate(error: Exception) -> Exception:
    match error:
        case TooManyFilesSent() | TooManyFieldsSent():
            return TooLargeError(str(UPLOAD_PAGES.exceeded("The upload")))
        case RequestDataTooBig():
            return TooLargeError("The request is too large.")
        case LimitError():
            return TooLargeError(str(error))
        case StudioError():
            return exceptions.ParseError(str(error), "invalid")
        case Http404():
            return exceptions.NotFound(NOT_FOUND)
        case exceptions.NotFound() if error.detail == error.default_detail:
            return exceptions.NotFound(NOT_FOUND)
    return error


def _problems(detail: object, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, Mapping):
        for key, inner in detail.items():
            step = "" if key == "non_field_errors" else key
            yield from _problems(inner, f"{path}.{step}".strip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner, path)
    else:
        yield path, str(detail)
