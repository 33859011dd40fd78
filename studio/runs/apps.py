from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "studio.runs"

    def ready(self) -> None:
        from studio.extractors import drafts
        from studio.runs import versions

        drafts.LAYOUT_SOURCES.append(versions.older_layouts)
