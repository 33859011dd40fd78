from rest_framework import serializers

from studio.engine.fields import FieldType
from studio.projects.models import Field, Project, Role

MAX_POSITION = 10_000


class ProjectSerializer(serializers.ModelSerializer[Project]):
    role = serializers.ChoiceField(Role.choices, read_only=True, help_text="Your role in it.")
    page_set_count = serializers.IntegerField(read_only=True)

    class Meta:
        model = Project
        fields = ["id", "name", "role", "page_set_count", "created_at"]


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
