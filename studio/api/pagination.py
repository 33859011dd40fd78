from typing import Any

from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

MAX_OFFSET = 2**31  # Past any list, and within what every database can count.


class Pagination(LimitOffsetPagination):
    """By limit and offset, as "page" means a web page everywhere else."""

    default_limit = 100
    max_limit = 1000

    def get_offset(self, request: Request) -> int:
        return min(super().get_offset(request), MAX_OFFSET)

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        paged = super().get_paginated_response_schema(schema)
        return {**paged, "required": list(paged["properties"])}


class ExtractionPagination(Pagination):
    """For lists in which each item costs an extraction."""

    default_limit = 20
    max_limit = 200
