from django.urls import path

from studio.sources import views

urlpatterns = [
    path("api/v1/projects/from-addresses/", views.ProjectFromAddresses.as_view()),
    path("api/v1/projects/<int:id>/sources/", views.ProjectSources.as_view()),
    path("api/v1/page-sets/<int:id>/source/", views.Sourcing.as_view()),
    path("api/v1/page-sets/<int:id>/follows/", views.Follows.as_view()),
    path("api/v1/page-sets/<int:id>/fetches/", views.Fetches.as_view()),
    path("api/v1/follows/<int:id>/", views.FollowDetail.as_view()),
    path("api/v1/fetches/<int:id>/", views.FetchDetail.as_view()),
    path("api/v1/fetches/<int:id>/resume/", views.FetchResume.as_view()),
    path("api/v1/fetches/<int:id>/addresses/", views.FetchAddresses.as_view()),
]
