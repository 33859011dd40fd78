from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import connection
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from studio.accounts import attempts
from studio.engine import StudioError


def _token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    """The secret address that creates the first account, until there is one."""
    return None if User.objects.exists() else reverse("first-account", args=[_token()])


def is_first_account_token(token: str) -> bool:
    return constant_time_compare(token, _token())


def reset_path(user: User) -> str:
    """The secret address that sets a new password, until the user next signs in."""
    _check_enabled(user)
    identity = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[identity, default_token_generator.make_token(user)])


def find_user(username: str) -> User:
    """For whoever runs the server, and may know the administrators' names."""
    if User._meta.db_table not in connection.introspection.table_names():
        raise StudioError("No studio has run with this STUDIO_DATA or DATABASE_URL.")
    user = User.objects.filter(username=username).first()
    if user is None:
        names = User.objects.filter(is_superuser=True).values_list("username", flat=True)
        known = f"The administrators are: {', '.join(names)}." if names else "There are none yet."
        raise StudioError(f"No account is named {username!r}. {known}")
    _check_enabled(user)
    return user


def _check_enabled(user: User) -> None:
    if not user.is_active:
        raise StudioError(f"The account of {user.username} is disabled. Enable it first.")


def set_password(user: User, password: str) -> None:
    """Ends the user's sessions, and lifts a lock that wrong passwords have caused."""
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise StudioError(" ".join(error.messages)) from None
    user.set_password(password)
    user.save(update_fields=["password"])
    attempts.forgive(user.username)
