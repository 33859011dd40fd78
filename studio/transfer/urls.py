from django.urls import path

from studio.transfer import views

urlpatterns = [
    path("api/v1/projects/import/", views.ImportProject.as_view()),
    path("api/v1/projects/<int:id>/archive.zip", views.ExportProject.as_view()),
]
