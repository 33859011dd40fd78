"""The limit on guessing passwords.

An attempt is written down before it is counted, and struck out if its password is right. Guesses
that arrive together, in any number of processes, thus cannot all slip in under the limit.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from studio.accounts.models import PasswordAttempt
from studio.engine import StudioError

WINDOW = timedelta(minutes=15)
# The first is low, and shuts out only the guesser. The others stop a guesser who has many
# addresses, or who tries many names.
PER_ACCOUNT_AND_ADDRESS = 5
PER_ACCOUNT = 30
PER_ADDRESS = 100


class TooManyAttemptsError(StudioError):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        delay = "a minute" if minutes == 1 else f"{minutes} minutes"
        super().__init__(f"Too many wrong passwords. Try again in {delay}.")


@contextmanager
def attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Check a password in this block, outside any transaction, and raise if it is wrong."""
    now = timezone.now()
    PasswordAttempt.objects.filter(created_at__lte=now - WINDOW).delete()
    this = PasswordAttempt.objects.create(
        account=_key(username), address=request.META.get("REMOTE_ADDR", "")[:64]
    )
    account, address = Q(account=this.account), Q(address=this.address)
    limits = [
        (account & address, PER_ACCOUNT_AND_ADDRESS),
        (account, PER_ACCOUNT),
        (address, PER_ADDRESS),
    ]
    others = PasswordAttempt.objects.exclude(pk=this.pk).order_by("-created_at")
    blocking = [
        earlier.created_at
        for alike, limit in limits
        for earlier in others.filter(alike)[limit - 1 : limit]
    ]
    if blocking:
        this.delete()  # Knocking on a locked door does not keep it locked.
        raise TooManyAttemptsError(max(blocking) + WINDOW - now)
    yield
    PasswordAttempt.objects.filter(account & address).delete()


def forgive(username: str) -> None:
    PasswordAttempt.objects.filter(account=_key(username)).delete()


def _key(username: str) -> str:
    return salted_hmac("password attempt", username.casefold(), algorithm="sha256").hexdigest()
