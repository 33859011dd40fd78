from django.urls import include, path

from studio.projects import views

project = [
    path("", views.ProjectDetail.as_view()),
    path("fields/", views.Fields.as_view()),
]

urlpatterns = [
    path("api/v1/projects/", views.Projects.as_view()),
    path("api/v1/projects/<int:id>/", include(project)),
]
