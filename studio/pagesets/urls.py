from django.urls import include, path

from studio.pagesets import views

page_set = [
    path("", views.PageSetDetail.as_view()),
    path("upload/", views.Upload.as_view()),
    path("pages/", views.Pages.as_view()),
]
page = [
    path("", views.PageDetail.as_view()),
    path("source/", views.PageSource.as_view()),
    path("preview/", views.PagePreview.as_view()),
]

urlpatterns = [
    path("api/v1/projects/<int:id>/page-sets/", views.PageSets.as_view()),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
    path("api/v1/pages/<int:id>/", include(page)),
]
