"""Personal API tokens, sent as `Authorization: Bearer TOKEN`."""

from contextlib import suppress
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import DatabaseError
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from studio.accounts.models import Token
from studio.accounts.secrets import digest, new_secret

PREFIX = "trinity_"  # So that a token is recognised where it has leaked.
USE_PRECISION = timedelta(minutes=1)  # A script's reads must not each take the write lock.


def create_token(user: User, name: str) -> tuple[Token, str]:
    """The token, and its secret, which cannot be had again."""
    secret = PREFIX + new_secret()
    token = Token.objects.create(user=user, name=name, digest=digest(secret), ending=secret[-4:])
    return token, secret


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.filter(digest=digest(key), user__is_active=True)
        token = tokens.select_related("user").first()
        if token is None:
            raise AuthenticationFailed("This token is mistyped or revoked.")
        now = timezone.now()
        if token.used_at is None or now - token.used_at > USE_PRECISION:
            with suppress(DatabaseError):  # On a full disk, a script can still download.
                Token.objects.filter(pk=token.pk).update(used_at=now)
        return token.user, token


class TokenSchemaEntry(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "tokenAuth"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
