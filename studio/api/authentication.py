from drf_spectacular.authentication import SessionScheme
from rest_framework import authentication
from rest_framework.request import Request


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate_header(self, request: Request) -> str:
        """Makes the answer to a stranger 401, without the password box that "Basic" opens."""
        return "Session"


class SessionSchemaEntry(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = "studio.api.authentication.SessionAuthentication"
