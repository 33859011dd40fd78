from django.urls import include, path

from studio.review import views

page_set = [
    path("quality/", views.Quality.as_view()),
    path("mismatches/", views.Mismatches.as_view()),
]

urlpatterns = [
    path("api/v1/page-sets/<int:id>/", include(page_set)),
]
