from django.urls import include, path

from studio.team import pages, views

project = [
    path("members/", views.Members.as_view()),
    path("leave/", views.Leave.as_view()),
    path("invitations/", views.Invitations.as_view()),
    path("activity/", views.Activities.as_view()),
    path("deletion/", views.ProjectDeletion.as_view()),
]

urlpatterns = [
    path("join/<str:secret>/", pages.invitation, name="invitation"),
    path("api/v1/projects/<int:id>/", include(project)),
    path("api/v1/page-sets/<int:id>/deletion/", views.PageSetDeletion.as_view()),
    path("api/v1/batches/<int:id>/deletion/", views.BatchDeletion.as_view()),
    path("api/v1/fields/<int:id>/deletion/", views.FieldDeletion.as_view()),
    path("api/v1/members/<int:id>/", views.MemberDetail.as_view()),
    path("api/v1/invitations/<int:id>/", views.InvitationDetail.as_view()),
    path("api/v1/accounts/", views.Accounts.as_view()),
    path("api/v1/accounts/<int:id>/", views.AccountDetail.as_view()),
    path("api/v1/accounts/<int:id>/reset-link/", views.ResetLink.as_view()),
]
