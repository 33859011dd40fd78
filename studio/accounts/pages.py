"""The pages that are seen before signing in."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from studio.accounts import attempts
from studio.accounts.services import is_first_account_token


@never_cache
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not is_first_account_token(token):
        raise Http404
    with transaction.atomic():
        if User.objects.exists():
            return redirect("workspace")
        administrator = User(is_staff=True, is_superuser=True)
        form = UserCreationForm[User](request.POST or None, instance=administrator)
        if not form.is_valid():
            return render(request, "accounts/first_account.html", {"form": form})
        form.save()
    login(request, administrator)
    return redirect("workspace")


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Letter case counts in both.",
    }
    retry_after = 0

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:  # No password is checked, so none may be forgiven.
            return self.cleaned_data
        try:
            with attempts.attempt(self.request, self.cleaned_data["username"]):
                return super().clean()
        except attempts.TooManyAttemptsError as error:
            self.retry_after = error.seconds
            raise ValidationError(str(error)) from None


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.retry_after:
            response.status_code = 429
            response["Retry-After"] = form.retry_after
        return response


class ResetPassword(auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset_password.html"
    post_reset_login = True
    success_url = reverse_lazy("workspace")

    def form_valid(self, form: Any) -> HttpResponse:
        attempts.forgive(form.user.username)
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if self.validlink else 404, **options)
