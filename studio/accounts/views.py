from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.exceptions import PermissionDenied, Throttled
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from studio.accounts import attempts, services
from studio.accounts.models import Token
from studio.accounts.serializers import (
    AccountSerializer,
    NewTokenSerializer,
    PasswordChangeSerializer,
    TokenSerializer,
)
from studio.accounts.tokens import create_token
from studio.api.views import ApiView
from studio.engine import StudioError


class BrowserView(ApiView):
    """Closed to tokens, so that one which leaks cannot be used to make its successor."""

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if isinstance(request.auth, Token):
            raise PermissionDenied("A token cannot manage accounts or tokens. Sign in to do this.")


class Me(ApiView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        """Your own account."""
        return Response(AccountSerializer(self.user).data)


class Password(BrowserView):
    @extend_schema(request=PasswordChangeSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Changes your password, and signs you out everywhere else. Closed to tokens."""
        body = self.read(PasswordChangeSerializer)
        try:
            with attempts.attempt(request, self.user.username):
                if not self.user.check_password(body["current"]):
                    raise StudioError("That is not your current password.")
        except attempts.TooManyAttemptsError as error:
            raise Throttled(detail=str(error)) from None
        services.set_password(self.user, body["new"])
        update_session_auth_hash(request, self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Tokens(BrowserView):
    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your API tokens, newest first. Closed to tokens."""
        return self.paged(TokenSerializer, self.user.tokens.all())

    @extend_schema(request=TokenSerializer, responses={201: NewTokenSerializer})
    def post(self, request: Request) -> Response:
        """Makes a token that acts as you. Closed to tokens."""
        token, secret = create_token(self.user, **self.read(TokenSerializer))
        answer = NewTokenSerializer(token, context={"secret": secret})
        return Response(answer.data, status.HTTP_201_CREATED)


class TokenDetail(BrowserView):
    queryset = Token.objects.all()

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Revokes a token of yours at once. Closed to tokens."""
        get_object_or_404(self.get_queryset(), pk=id, user=self.user).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)
