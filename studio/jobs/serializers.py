from rest_framework import serializers

from studio.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    warnings = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Job
        fields = [
            "id",
            "project",
            "page_set",
            "kind",
            "title",
            "exclusive",
            "state",
            "progress",
            "message",
            "error",
            "warnings",
            "attempt",
            "cancel_requested",
            "created_at",
            "finished_at",
        ]
        read_only_fields = fields
