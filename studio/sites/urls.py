from django.urls import include, path

from studio.sites import views
from studio.sites.actions import ACTIONS

project = [
    path("kind/", views.ProjectKind.as_view()),
    path("sites/", views.Sites.as_view()),
    path("extractors.zip", views.ExtractorFiles.as_view()),
    *(path(f"sites/{name}/", views.SitesAction.as_view(verb=name)) for name in ACTIONS),
]
page_set = [
    path("site/", views.SiteDetail.as_view()),
    path("pages/move/", views.PagesMove.as_view()),
    path("split/", views.Split.as_view()),
]

urlpatterns = [
    path("api/v1/kinds/", views.Kinds.as_view()),
    path("api/v1/projects/<int:id>/", include(project)),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
]
