from django.urls import include, path

from studio.formats.tables import FORMATS
from studio.schedules import addresses, views

project = [
    path("delivery/", views.Overview.as_view()),
    path("schedules/", views.Schedules.as_view()),
    path("schedules/preview/", views.TimingPreview.as_view()),
    path("updates/", views.Updates.as_view()),
    path("destinations/", views.Destinations.as_view()),
    path("lifetimes/", views.ProjectLifetimes.as_view()),
]
update = [
    path("", views.UpdateDetail.as_view()),
    path("accept/", views.AcceptUpdate.as_view()),
    path("cancel/", views.CancelUpdate.as_view()),
]
destination = [
    path("", views.DestinationDetail.as_view()),
    path("secret/", views.DestinationSecret.as_view()),
    path("deliveries/", views.Deliveries.as_view()),
    path("retry/", views.RetryDeliveries.as_view()),
]

urlpatterns = [
    path("api/v1/projects/<int:id>/", include(project)),
    path("api/v1/schedules/<int:id>/", views.ScheduleDetail.as_view()),
    path("api/v1/updates/<int:id>/", include(update)),
    path("api/v1/destinations/<int:id>/", include(destination)),
    *(path(f"tables/<int:id>.{kind}", addresses.table, {"kind": kind}) for kind in FORMATS),
]
