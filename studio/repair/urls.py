from django.urls import include, path

from studio.repair import views

repair = [
    path("", views.Repair.as_view()),
    path("pages/", views.RepairedPages.as_view()),
    path("empty/", views.EmptyField.as_view()),
    path("draft/", views.RepairInDraft.as_view()),
    path("approve/", views.ApproveRepair.as_view()),
]

urlpatterns = [path("api/v1/page-sets/<int:id>/repair/", include(repair))]
