from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac


def _token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    """The secret address that creates the first account, until there is one."""
    return None if User.objects.exists() else reverse("first-account", args=[_token()])


def is_first_account_token(token: str) -> bool:
    return constant_time_compare(token, _token())
