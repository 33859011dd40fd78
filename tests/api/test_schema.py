from inspect import cleandoc

from django.urls import resolve

from tests.furnishing import operations_of


def test_every_operation_is_described(api):
    assert [each[:2] for each in operations_of(api) if not each[2].get("description")] == []


def test_no_operation_is_described_by_a_base_class(api):
    described = {}
    for method, route, operation in operations_of(api):
        view = resolve(f"/api/v1/{route.format(id=1)}").func.view_class
        said = described[method, route] = operation.get("description", "")
        inherited = [cleandoc(base.__doc__) for base in view.__mro__[1:] if base.__doc__]
        assert said not in inherited, (method, route)
    assert described["post", "page-sets/{id}/proposal/accept/"].startswith("Labels the draft")
