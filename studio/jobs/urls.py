from django.urls import include, path

from studio.jobs import views

job = [
    path("", views.JobDetail.as_view()),
    path("cancel/", views.JobCancel.as_view()),
]

urlpatterns = [
    path("api/v1/projects/<int:id>/jobs/", views.Jobs.as_view()),
    path("api/v1/jobs/<int:id>/", include(job)),
]
