from typing import Any

from rest_framework import serializers

from studio.accounts.serializers import UserSerializer
from studio.activity.models import Activity
from studio.projects.access import Ability
from studio.projects.models import Membership, Role
from studio.team.models import Invitation


class MemberSerializer(serializers.ModelSerializer[Membership]):
    user = UserSerializer()
    enabled = serializers.BooleanField(
        source="user.is_active", help_text="Whether they can sign in."
    )

    class Meta:
        model = Membership
        fields = ["id", "user", "role", "enabled"]


class MemberFilterSerializer(serializers.Serializer[Any]):
    can = serializers.ChoiceField(Ability.choices, required=False)


class RoleSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices)


class NewMemberSerializer(RoleSerializer):
    username = serializers.CharField(max_length=150)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    author = serializers.CharField(source="author.username", read_only=True)

    class Meta:
        model = Invitation
        fields = ["id", "role", "note", "author", "expires_at"]
        read_only_fields = ["expires_at"]


class LinkSerializer(serializers.Serializer[Any]):
    link = serializers.CharField(help_text="Given this once. Whoever has it can use it.")


class NewInvitationSerializer(LinkSerializer):
    invitation = InvitationSerializer()


class NamedSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class ActivitySerializer(serializers.ModelSerializer[Activity]):
    user = UserSerializer(allow_null=True, help_text="Null for what the studio did by itself.")
    page_set = NamedSerializer(allow_null=True, help_text="Null if there is none, or none left.")

    class Meta:
        model = Activity
        fields = ["id", "user", "page_set", "verb", "summary", "created_at"]


class ActivityFilterSerializer(serializers.Serializer[Any]):
    user = serializers.IntegerField(required=False)
    page_set = serializers.IntegerField(required=False)
    verb = serializers.CharField(required=False)
    search = serializers.CharField(
        required=False, source="summary__icontains", max_length=200, help_text="In the summary."
    )


class DeletionSerializer(serializers.Serializer[Any]):
    losses = serializers.ListField(
        child=serializers.CharField(), help_text="Each kind, ready to show: `12 pages`."
    )
