from django.urls import include, path

from studio.annotations import history_views, team_views, views

WAYS = {"undo": True, "redo": False}

page = [
    *(
        path(f"{kind}/{way}/", history_views.own_view(kind, undoing=undoing).as_view())
        for kind in ("annotation", "opinion")
        for way, undoing in WAYS.items()
    ),
    path("annotation/", views.PageAnnotation.as_view()),
    path("annotation/review/", team_views.Verdict.as_view()),
    path("opinion/", team_views.OwnOpinion.as_view()),
    path("work/", team_views.PageWork.as_view()),
]

page_set = [
    path("annotations/import/", views.AnnotationImport.as_view()),
    *(
        path(f"annotations.{format}", views.export_view(format).as_view())
        for format in ("jsonl", "csv", "xlsx")
    ),
    path("annotations/history/", history_views.History.as_view()),
    path("assignments/", team_views.Assign.as_view()),
    path("work/", team_views.Work.as_view()),
    path("progress/", team_views.Progress.as_view()),
]

urlpatterns = [
    path("api/v1/projects/<int:id>/waiting/", team_views.Waiting.as_view()),
    path("api/v1/pages/<int:id>/", include(page)),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
    path("api/v1/opinions/<int:id>/", team_views.OpinionDetail.as_view()),
    path("api/v1/opinions/<int:id>/settle/", team_views.Settle.as_view()),
    path("api/v1/assignments/<int:id>/", team_views.AssignmentDetail.as_view()),
    *(
        path(
            f"api/v1/annotation-steps/<int:id>/{way}/",
            history_views.step_view(undoing=undoing).as_view(),
        )
        for way, undoing in WAYS.items()
    ),
]
