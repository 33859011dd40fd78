from django.contrib.auth.views import LogoutView
from django.urls import path

from studio.accounts import pages, views

urlpatterns = [
    path("sign-in/", pages.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("first-account/<str:token>/", pages.first_account, name="first-account"),
    path("reset/<str:uidb64>/<str:token>/", pages.ResetPassword.as_view(), name="reset-password"),
    path("api/v1/me/", views.Me.as_view()),
    path("api/v1/me/password/", views.Password.as_view()),
    path("api/v1/tokens/", views.Tokens.as_view()),
    path("api/v1/tokens/<int:id>/", views.TokenDetail.as_view()),
]
