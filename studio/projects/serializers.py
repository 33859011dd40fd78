from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from studio.engine.fields import FieldType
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


class FieldSerializer(serializers.ModelSerializer[Field]):
    class Meta:
        model = Field
        fields = ["id", "project", "name", "type", "cleanup", "required", "position"]
        read_only_fields = fields


class FieldInputSerializer(serializers.ModelSerializer[Field]):
    type = serializers.ChoiceField([kind.value for kind in FieldType], required=False)
    position = serializers.IntegerField(min_value=0, max_value=MAX_POSITION, required=False)

    class Meta:
        model = Field
        fields = ["name", "type", "cleanup", "required", "position"]
        extra_kwargs = {"cleanup": {"trim_whitespace": False}}
