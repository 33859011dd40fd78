from collections.abc import Mapping, Sequence
from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

SerializerClass = type[BaseSerializer[Any]]


class ApiView(GenericAPIView[Any]):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def read(self, serializer: SerializerClass, *, partial: bool = False) -> dict[str, Any]:
        """The request's body, validated."""
        return _validate(serializer(data=self.request.data, partial=partial))

    def query(self, serializer: SerializerClass) -> dict[str, Any]:
        """The request's query string, validated."""
        return _validate(serializer(data=self.request.query_params.dict()))

    def window(self, items: QuerySet[Any] | Sequence[Any]) -> Sequence[Any]:
        """The stretch of `items` that the request's limit and offset ask for."""
        return self.paginate_queryset(cast(QuerySet[Any], items)) or []

    def paged(self, serializer: SerializerClass, items: QuerySet[Any] | Sequence[Any]) -> Response:
        return self.get_paginated_response(serializer(self.window(items), many=True).data)


def _validate(serializer: BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(cast(Mapping[str, Any], serializer.validated_data))
