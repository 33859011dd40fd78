"""The page that an invitation's link opens."""

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from studio.team import invitations

TEMPLATE = "team/invitation.html"


@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link uses nothing up: chat programs open links to preview them."""
    found = invitations.find(secret)
    if found is None:
        return render(request, TEMPLATE, status=404)
    is_post = request.method == "POST"
    if isinstance(request.user, User):
        user = request.user
        membership = found.project.memberships.filter(user=user).first()
        if membership or not is_post:
            return render(request, TEMPLATE, {"invitation": found, "membership": membership})
    else:
        form = UserCreationForm[User](request.POST if is_post else None)
        if not form.is_valid():
            return render(request, TEMPLATE, {"invitation": found, "form": form})
        user = form.save(commit=False)
    if not invitations.accept(found, user):
        return render(request, TEMPLATE, status=404)
    login(request, user)
    return redirect(f"/projects/{found.project_id}/")
