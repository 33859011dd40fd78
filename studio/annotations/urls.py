from django.urls import include, path

from studio.annotations import team_views, views

page = [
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
]
