from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "studio.annotations"

    def ready(self) -> None:
        from studio.annotations import agreement
        from studio.projects import services as projects

        projects.AFTER_NAME_GOES.append(agreement.recount)
