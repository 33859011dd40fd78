from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from studio.accounts import views

sign_in = LoginView.as_view(template_name="accounts/sign_in.html", redirect_authenticated_user=True)

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("first-account/<str:token>/", views.first_account, name="first-account"),
    path("api/v1/me/", views.Me.as_view()),
]
