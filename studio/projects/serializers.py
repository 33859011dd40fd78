from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.engine.fields import SITE_SETTINGS, FieldType
from studio.projects.access import Ability, abilities_of
from studio.projects.models import Field, Project, Role

MAX_POSITION = 10_000


class ProjectSerializer(serializers.ModelSerializer[Project]):
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="Your role in it.")
    abilities = serializers.SerializerMethodField(help_text="What your role lets you do.")
    page_set_count = serializers.IntegerField(read_only=True)

    class Meta:
        model = Project
        fields = ["id", "name", "role", "abilities", "page_set_count", "created_at"]

    @extend_schema_field(serializers.ListField(child=serializers.ChoiceField(Ability.choices)))
    def get_abilities(self, project: Any) -> list[Ability]:
        return abilities_of(project.role)


SETTINGS = ["type", "required", "split", *SITE_SETTINGS]


def _value_map(**options: Any) -> serializers.ListField:
    entry = serializers.ListField(
        child=serializers.CharField(allow_blank=True), min_length=2, max_length=2
    )
    help_text = 'Pairs of a text and what it becomes. `*` is any text, and "" keeps it as it is.'
    return serializers.ListField(child=entry, help_text=help_text, **options)


class FieldSerializer(serializers.ModelSerializer[Field]):
    value_map = _value_map(read_only=True)

    class Meta:
        model = Field
        fields = ["id", "project", "name", *SETTINGS, "position"]
        read_only_fields = fields


class FieldInputSerializer(serializers.ModelSerializer[Field]):
    """Clean-up, locale, currency, value map and constant are the defaults of every page set."""

    type = serializers.ChoiceField([kind.value for kind in FieldType], required=False)
    position = serializers.IntegerField(min_value=0, max_value=MAX_POSITION, required=False)
    value_map = _value_map(required=False)

    class Meta:
        model = Field
        fields = ["name", *SETTINGS, "position"]
        extra_kwargs = {"cleanup": {"trim_whitespace": False}}


def _own(**options: Any) -> serializers.CharField:
    return serializers.CharField(required=False, allow_null=True, allow_blank=True, **options)


class SiteFieldSerializer(serializers.Serializer[Any]):
    """One page set's own settings for a field. Null gives it the project's again."""

    cleanup = _own(trim_whitespace=False)
    locale = _own(max_length=35)
    currency = _own()
    value_map = _value_map(required=False, allow_null=True)
    constant = _own()
