from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers

from studio.accounts.models import Token


class UserSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    username = serializers.CharField()


class AccountSerializer(serializers.ModelSerializer[User]):
    administrator = serializers.BooleanField(
        source="is_superuser", help_text="Manages accounts. It opens no project."
    )
    enabled = serializers.BooleanField(
        source="is_active", help_text="A disabled account cannot sign in or use its tokens."
    )
    signed_in_at = serializers.DateTimeField(source="last_login", read_only=True, allow_null=True)

    class Meta:
        model = User
        fields = ["id", "username", "administrator", "enabled", "signed_in_at"]
        read_only_fields = ["username"]


class PasswordChangeSerializer(serializers.Serializer[Any]):
    current = serializers.CharField(trim_whitespace=False)
    new = serializers.CharField(trim_whitespace=False)


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "ending", "created_at", "used_at"]
        read_only_fields = ["ending", "used_at"]


class NewTokenSerializer(TokenSerializer):
    token = serializers.SerializerMethodField(help_text="Given this once, and stored as a hash.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]

    def get_token(self, token: Token) -> str:
        return str(self.context["secret"])
