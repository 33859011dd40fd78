from django.conf import settings
from django.db import models


class Token(models.Model):
    """A personal API token. It acts as its user, in every project of theirs."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=200, help_text="What the token is for.")
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4, help_text="The token's last characters.")
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True, help_text="When it was last used, to the minute.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class PasswordAttempt(models.Model):
    """A password that was wrong, or is being checked. Every web process counts the same rows."""

    account = models.CharField(
        max_length=64, db_index=True, help_text="Hashed: people type passwords as names too."
    )
    address = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Attempt from {self.address}"


class SentChange(models.Model):
    """A request with an `Idempotency-Key`. See `studio.server.repeats`."""

    digest = models.CharField(max_length=64, unique=True, help_text="Of its key and its sender.")
    answer = models.BinaryField(null=True, help_text="Encrypted. Null while it is being made.")
    seen_at = models.DateTimeField(db_index=True, help_text="The last heartbeat of its request.")

    def __str__(self) -> str:
        return f"Change of {self.seen_at}"
