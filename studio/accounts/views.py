from typing import Any

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studio.accounts.services import is_first_account_token
from studio.api.views import ApiView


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


class UserSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    username = serializers.CharField()


class Me(ApiView):
    @extend_schema(responses=UserSerializer)
    def get(self, request: Request) -> Response:
        return Response(UserSerializer(self.user).data)
