from django.apps import AppConfig


class ExtractorsConfig(AppConfig):
    name = "studio.extractors"

    def ready(self) -> None:
        from studio.extractors import history
        from studio.pagesets import services as page_sets
        from studio.projects import services as projects

        page_sets.AFTER_CHANGE.append(history.note_settings)
        projects.AFTER_NAME_GOES.append(history.outdate)
