from django.urls import include, path

from studio.annotations import views

page_set = [
    path("annotations/import/", views.AnnotationImport.as_view()),
    path("annotations.jsonl", views.AnnotationExport.as_view()),
]

urlpatterns = [
    path("api/v1/pages/<int:id>/annotation/", views.PageAnnotation.as_view()),
    path("api/v1/page-sets/<int:id>/", include(page_set)),
]
