"""The requests that waitress refuses before Django sees them. They get the API's error shape."""

import json
from http import HTTPStatus
from typing import cast

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask
from waitress.utilities import Error

from studio.api.errors import error_body
from studio.api.faults import UNEXPECTED, Fault, explain
from studio.engine.limits import UPLOAD_SIZE


class _JsonError(Error):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:  # type: ignore[override]
        status = HTTPStatus(self.fault.status)
        body = json.dumps(error_body(self.fault.detail, self.fault.code)).encode()
        return f"{status.value} {status.phrase}", [("Content-Type", "application/json")], body


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        """A large body waits in a temporary file. With no room for it, waitress would hang up."""
        try:
            return super().received(data)
        except OSError as error:
            self.error, self.completed = _JsonError(explain(error)), True
            return len(data)


class _ErrorTask(ErrorTask):
    def execute(self) -> None:
        request = cast(HTTPRequestParser, self.request)
        error = request.error
        if error and not isinstance(error, _JsonError):
            request.error = _JsonError(_fault(error))
        super().execute()


def _fault(error: Error) -> Fault:
    if error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return Fault(error.code, "over_limit", str(UPLOAD_SIZE.exceeded("The upload")))
    if error.code == HTTPStatus.INTERNAL_SERVER_ERROR:
        return UNEXPECTED
    return Fault(error.code, "invalid", f"The request is not valid HTTP: {error.body}")


class Channel(HTTPChannel):
    parser_class = _Parser
    error_task_class = _ErrorTask
