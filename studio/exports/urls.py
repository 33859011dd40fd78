from django.urls import path

from studio.exports import views

urlpatterns = [
    path("api/v1/page-sets/<int:id>/export/", views.DraftExport.as_view()),
    path("api/v1/page-sets/<int:id>/export/file/", views.DraftExportFile.as_view()),
    path("api/v1/versions/<int:id>/export/", views.VersionExport.as_view()),
    path("api/v1/versions/<int:id>/export/file/", views.VersionExportFile.as_view()),
]
