from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from studio.annotations.models import Assignment, Opinion
from tests.api_client import sample_jsonl

EMMA = {"title": ["Emma"], "year": ["1815"]}
DRACULA = {"title": ["Dracula"], "year": ["1897"]}

pytestmark = pytest.mark.stack


@pytest.fixture
def annotator(api_as):
    annotator = api_as("annotator")
    annotator.id = annotator.get("me/")["id"]
    return annotator


@pytest.fixture
def page(api, project, page_set, shop):
    for name in EMMA:
        api.post(f"projects/{project.pk}/fields/", name=name)
    return f"pages/{page_set.pages.first().pk}"


def test_assigned_pages_wait_for_their_member_alone(api, annotator, page_set, shop, page):
    total = page_set.pages.count()
    assert api.post(f"{shop}/assignments/", user=annotator.id, count=999)["assigned"] == total
    api.post(f"{shop}/assignments/", expect=400, user=annotator.id, count=1)
    assert api.get(f"{shop}/next-page/")["page"] is None
    assert api.get(f"{shop}/next-page/", order="mine")["page"] is None
    assert f"pages/{annotator.get(f'{shop}/next-page/', order='mine')['page']}" == page

    annotator.put(f"{page}/annotation/", records=[EMMA])
    assert annotator.get(f"{shop}/progress/")["stages"]["mine"] == total - 1
    assert f"pages/{api.get(f'{shop}/next-page/', order='confirmed')['page']}" == page
    last = api.all(f"{shop}/work/", stage="open")[-1]
    api.delete(f"assignments/{last['assignment']}/")
    assert api.get(f"{shop}/next-page/")["page"] == last["page"]


def test_a_project_lists_what_waits_for_you(api, annotator, project, page_set, shop, page):
    waiting = f"projects/{project.pk}/waiting/"
    pages = [each.pk for each in page_set.pages.all()[:3]]
    api.post(f"{shop}/assignments/", user=annotator.id, pages=pages)
    assert annotator.all(waiting) == [{"page_set": page_set.pk, "count": 3, "page": pages[0]}]
    annotator.put(f"{page}/annotation/", records=[EMMA])
    assert annotator.all(waiting) == [{"page_set": page_set.pk, "count": 2, "page": pages[1]}]
    assert api.all(waiting) == []


def test_pages_go_only_to_those_who_may_annotate(api, api_as, annotator, shop):
    for user in (api_as("viewer"), api_as(None)):
        api.post(f"{shop}/assignments/", expect=400, user=user.get("me/")["id"], count=1)
    api.post(f"{shop}/assignments/", expect=400, user=annotator.id, pages=[999999])
    api.post(f"{shop}/assignments/", expect=400, user=annotator.id)


def test_a_verdict_is_on_the_revision_that_the_editor_saw(api, annotator, project, shop, page):
    def verdict(expect=None, **body):
        body.setdefault("revision", api.get(f"{page}/annotation/")["revision"])
        return api.post(f"{page}/annotation/review/", expect, **body)

    def write(record=EMMA, **body):
        read = annotator.get(f"{page}/annotation/")["revision"]
        return annotator.put(f"{page}/annotation/", revision=read, records=[record], **body)

    started = write(confirmed=False)
    verdict(400, state="approved")
    write()
    verdict(409, state="approved", revision=started["revision"])
    verdict(400, state="returned")
    verdict(state="returned", comment="The year is wrong.")
    assert api.get(f"{shop}/")["annotation_count"] == 0
    assert annotator.get(f"{shop}/progress/")["stages"]["mine"] == 1
    assert write(confirmed=False)["state"] == "returned"
    write()
    assert verdict(state="approved")["reviewer"] == "owner"
    assert write()["state"] == "approved"
    assert (write(DRACULA)["state"], write(DRACULA)["reviewer"]) == ("confirmed", None)
    log = [each["summary"] for each in api.all(f"projects/{project.pk}/activity/")]
    assert any(line.startswith("Returned") and "The year is wrong." in line for line in log)


def test_an_import_that_says_the_same_keeps_the_approval(api, shop, page):
    api.import_annotations(shop, sample_jsonl())
    revision = api.get(f"{page}/annotation/")["revision"]
    api.post(f"{page}/annotation/review/", state="approved", revision=revision)
    api.import_annotations(shop, sample_jsonl())
    assert api.get(f"{page}/annotation/")["state"] == "approved"


def test_agreement_is_measured_and_outlives_the_settling(api, annotator, shop, page):
    api.put(f"{page}/annotation/", records=[EMMA | {"year": ["1816"]}])
    api.put(f"{page}/opinion/", expect=400, records=[EMMA])
    annotator.put(f"{page}/opinion/", records=[EMMA], confirmed=False)
    assert api.get(f"{shop}/progress/")["agreement"]["pages"] == 0
    annotator.put(f"{page}/opinion/", records=[EMMA, DRACULA])
    agreement = api.get(f"{shop}/progress/")["agreement"]
    assert [each["agreement"] for each in agreement["by_field"]] == [2 / 3, 0]

    [work] = api.all(f"{shop}/work/", stage="differing")
    opinion = f"opinions/{work['opinions'][0]['id']}"
    both = api.get(f"{opinion}/")
    seen = {name: both[name] for name in ("revision", "opinion_revision")}
    year = [each["field"] for each in both["differences"]].index("year")
    api.post(f"{opinion}/settle/", expect=400, take=[2], **seen)
    api.post(f"{opinion}/settle/", expect=409, take=[], **seen | {"opinion_revision": 1})
    settled = api.post(f"{opinion}/settle/", take=[year], **seen)
    assert (settled["records"], settled["state"]) == ([EMMA], "approved")
    assert api.get(f"{shop}/progress/")["agreement"] == agreement
    annotator.put(f"{page}/opinion/", expect=409, records=[])
    api.delete(f"{opinion}/")
    assert api.get(f"{shop}/progress/")["agreement"]["pages"] == 0


def test_listing_the_work_takes_few_queries(api, annotator, shop, django_assert_max_num_queries):
    api.import_annotations(shop, sample_jsonl())
    api.post(f"{shop}/assignments/", user=annotator.id, count=999, second_opinion=True)
    with django_assert_max_num_queries(8):
        assert all(each["opinions"] for each in api.all(f"{shop}/work/"))


def agreement_of(api, shop):
    by_field = api.get(f"{shop}/progress/")["agreement"]["by_field"]
    return {each["field"]: each["agreement"] for each in by_field}


def disagreement(api, page):
    [opinion] = api.get(f"{page}/work/")["opinions"]
    return api.get(f"opinions/{opinion['id']}/")


def settle(api, both, take, expect=None):
    seen = {name: both[name] for name in ("revision", "opinion_revision")}
    return api.post(f"opinions/{both['id']}/settle/", expect, take=take, **seen)


@pytest.mark.parametrize(("take", "record"), [([0], EMMA), ([], {"title": ["Emma"]})])
def test_a_field_that_one_left_out_is_a_difference(api, annotator, shop, page, take, record):
    api.put(f"{page}/annotation/", records=[{"title": ["Emma"]}], checked=["title"])
    annotator.put(f"{page}/opinion/", records=[EMMA])
    assert agreement_of(api, shop) == {"title": 1, "year": 0}
    settled = settle(api, disagreement(api, page), take)
    assert (settled["records"], settled["checked"]) == ([record], list(record))
    assert api.post(f"{page}/annotation/undo/")["checked"] == ["title"]
    assert disagreement(api, page)["can_settle"]


def test_agreement_is_not_improved_after_seeing_the_other_answer(api, annotator, shop, page):
    api.put(f"{page}/annotation/", records=[EMMA])
    annotator.put(f"{page}/opinion/", records=[EMMA | {"year": ["1816"]}])
    first = agreement_of(api, shop)
    annotator.post(f"{page}/opinion/undo/")
    annotator.put(f"{page}/opinion/", records=[EMMA])
    assert disagreement(api, page)["differences"] == []
    assert agreement_of(api, shop) == first == {"title": 1, "year": 0}
    for member, kind in [(api, "annotation"), (annotator, "opinion")]:
        member.put(f"{page}/{kind}/", records=[DRACULA], confirmed=False)
        assert agreement_of(api, shop) == first
        member.put(f"{page}/{kind}/", records=[DRACULA])
    assert agreement_of(api, shop) == first


def test_who_worked_on_the_annotation_is_no_measure_of_it(api, annotator, page_set, shop, page):
    revision = api.put(f"{page}/annotation/", records=[DRACULA])["revision"]
    annotator.put(f"{page}/annotation/", records=[EMMA], revision=revision)
    api.post(f"{shop}/assignments/", 400, user=annotator.id, count=1, second_opinion=True)
    annotator.put(f"{page}/opinion/", records=[EMMA])
    assert agreement_of(api, shop) == {}


def test_differences_keep_their_numbers_or_the_settling_is_refused(api, annotator, project, page):
    api.put(f"{page}/annotation/", records=[EMMA])
    annotator.put(f"{page}/opinion/", records=[DRACULA])
    both, (title, year) = disagreement(api, page), project.fields.all()
    api.patch(f"fields/{year.pk}/", position=0)
    assert disagreement(api, page)["differences"] == both["differences"]
    api.delete(f"fields/{title.pk}/")
    settle(api, both, [0], 409)
    assert api.get(f"{page}/work/")["opinions"][0]["differences"] == 1


@pytest.mark.parametrize("how", ["removed", "left", "viewer", "disabled"])
def test_the_pages_of_someone_who_is_gone_are_free_again(
    api, owner, annotator, project, page_set, shop, page, how
):
    first, *others = page_set.pages.values_list("pk", flat=True)
    api.put(f"pages/{others[0]}/annotation/", records=[EMMA])
    api.post(f"{shop}/assignments/", user=annotator.id, count=999)
    api.post(f"{shop}/assignments/", user=annotator.id, count=999, second_opinion=True)
    annotator.put(f"{page}/annotation/", records=[EMMA], confirmed=False)
    member = f"members/{project.memberships.get(user=annotator.id).pk}/"
    owner.is_superuser = True
    owner.save()
    {
        "removed": lambda: api.delete(member),
        "left": lambda: annotator.post(f"projects/{project.pk}/leave/"),
        "viewer": lambda: api.put(member, role="viewer"),
        "disabled": lambda: api.patch(f"accounts/{annotator.id}/", enabled=False),
    }[how]()
    assert (Assignment.objects.count(), Opinion.objects.count()) == (0, 0)
    assert api.get(f"{page}/annotation/")["records"] == [EMMA]
    assert api.get(f"{shop}/next-page/", skip=",".join(map(str, others)))["page"] == first
    step = api.all(f"{shop}/annotations/history/")[0]
    assert "no longer annotate" in api.post(f"annotation-steps/{step['id']}/undo/", 409)["detail"]


def test_the_first_releases_team_work_is_upgraded(api, api_as, annotator, project, shop, page):
    api.put(f"{page}/annotation/", records=[{"title": ["Emma"]}], checked=["title"])
    annotator.put(f"{page}/opinion/", records=[EMMA])
    title = project.fields.first().key
    Opinion.objects.update(agreement={title: [1, 1, 1]}, differences=0, compared_with=None)
    for user in (annotator.id, api_as("annotator", "gone").get("me/")["id"]):
        api.post(f"{shop}/assignments/", user=user, count=1)
    api.post(f"{shop}/assignments/", user=user, count=9, second_opinion=True)
    project.memberships.filter(user=user).delete()

    name = "0003_upgrade_team_work"
    models = MigrationLoader(connection).project_state(("annotations", name)).apps
    import_module(f"studio.annotations.migrations.{name}").forwards(models, None)
    assert agreement_of(api, shop) == {"title": 1, "year": 0}
    assert Opinion.objects.get().differences == 1
    assert Assignment.objects.get().user_id == annotator.id


def test_an_annotator_cannot_read_the_annotation_before_giving_a_second_opinion(
    api, annotator, project, page_set, learnt_shop, page
):
    api.put(f"{page}/annotation/", records=[EMMA])
    pages = [page_set.pages.first().pk]
    api.post(f"{learnt_shop}/assignments/", user=annotator.id, pages=pages, second_opinion=True)
    holders = [f"{page}/annotation/", f"{page}/mismatches/", f"projects/{project.pk}/archive.zip"]
    holders += [f"{learnt_shop}/{each}" for each in ("mismatches/", "annotations.csv")]
    annotator.put(f"{page}/opinion/", records=[DRACULA], confirmed=False)
    assert {annotator.get(path, expect=403)["code"] for path in holders} == {"blind"}
    assert "Emma" not in repr(annotator.put(f"{page}/annotation/", expect=409, records=[DRACULA]))
    [opinion] = annotator.get(f"{page}/work/")["opinions"]
    told = [annotator.get(f"opinions/{opinion['id']}/"), annotator.all(f"{learnt_shop}/work/")]
    assert "Emma" not in repr([*told, annotator.all(f"projects/{project.pk}/activity/")])

    annotator.put(f"{page}/opinion/", records=[DRACULA])
    assert annotator.get(f"{page}/annotation/")["records"] == [EMMA]
