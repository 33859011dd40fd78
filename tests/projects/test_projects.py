import pytest

from studio.pagesets.models import Blob
from studio.pagesets.services import delete_unused_blobs

pytestmark = pytest.mark.stack


def test_create_rename_and_list(api):
    project = api.post("projects/", name="Films")
    assert (project["role"], project["page_set_count"]) == ("owner", 0)
    api.patch(f"projects/{project['id']}/", name="Old films")
    api.post("projects/", name="Books")
    first = api.get("projects/", limit=1)
    assert (first["count"], [p["name"] for p in first["results"]]) == (2, ["Books"])
    assert api.get("projects/", offset=1)["results"][0]["name"] == "Old films"


def test_an_error_names_its_input(api):
    error = api.post("projects/", expect=400, name=" ")
    assert error["detail"] == "name: This field may not be blank."
    assert error["inputs"] == {"name": ["This field may not be blank."]}


def test_deleting_a_project_frees_the_bytes_that_only_it_used(api, project, learnt_shop):
    other = api.post("projects/sample/")
    api.delete(f"projects/{project.pk}/")
    delete_unused_blobs()
    assert Blob.objects.count() == other["page_count"]
    api.delete(f"projects/{other['project']}/")
    delete_unused_blobs()
    assert not Blob.objects.exists()


def test_fields_keep_their_order(api, project):
    fields = f"projects/{project.pk}/fields/"
    *_, last = (api.post(fields, name=name) for name in "abc")
    api.patch(f"fields/{last['id']}/", position=0, type="price")
    api.post(fields, name="d", position=1)
    assert [field["name"] for field in api.all(fields)] == list("cdab")


@pytest.mark.parametrize(
    "field", [{"name": "Title"}, {"name": "page"}, {"name": "_x"}, {"name": "x", "cleanup": "("}]
)
def test_a_field_that_no_table_could_hold_is_refused(api, project, field):
    fields = f"projects/{project.pk}/fields/"
    api.post(fields, name="title")
    api.post(fields, expect=400, **field)
    assert api.get(fields)["count"] == 1
