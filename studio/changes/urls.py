from typing import Any

from django.urls import include, path

from studio.changes import views
from studio.formats.tables import FORMATS


def _files(name: str, view: Any) -> list[Any]:
    return [path(f"{name}.{kind}", view.as_view(kind=kind)) for kind in FORMATS]


project = [
    path("key/", views.ProjectKey.as_view()),
    path("key/suggestion/", views.KeySuggestion.as_view()),
    path("tables/", views.Tables.as_view()),
    *_files("rows", views.ProjectRowsFile),
]
page_set = [
    path("site-table/", views.SiteTable.as_view()),
    path("joins/", views.Joins.as_view()),
    path("join/", views.JoinedBy.as_view()),
    path("rows/", views.Rows.as_view()),
    path("changes/", views.Changes.as_view()),
    *_files("rows", views.RowsFile),
    *_files("changes", views.ChangesFile),
]
run = [
    path("comparison/", views.RunComparison.as_view()),
    path("accept/", views.RunAcceptance.as_view()),
    path("changes/", views.RunChanges.as_view()),
    *_files("changes", views.RunChangesFile),
]

urlpatterns = [
    path("api/v1/projects/<int:id>/", include(project)),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
    path("api/v1/runs/<int:id>/", include(run)),
]
