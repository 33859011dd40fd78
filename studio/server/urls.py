from django.urls import path, re_path

from studio.server import views

urlpatterns = [
    path("", views.workspace, name="workspace"),
    re_path(r"^projects/", views.workspace),
    re_path(r"^(?:account|accounts|api-docs)/$", views.workspace),
    path("healthz", views.health),
]
