"""Labels are evidence: each goes through one teaching, and outlives its template."""

import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studio.engine import Annotation, Extractor, Page, learn
from studio.extractors.models import Draft
from tests.api_client import sample_jsonl
from tests.extractors.pantry import DISHES, dish

RELEASED = Path(__file__).parents[1] / "transfer" / "format-1.trinity.zip"


def truth(number):
    name, cook, _ = DISHES[number]
    return [{"title": [name], "cook": [cook]}]


def annotate(bench, *numbers):
    lines = (json.dumps({"page": f"{n}.html", "records": truth(n)}) for n in numbers)
    bench.api.import_annotations(bench.path, "\n".join(lines).encode())


@pytest.mark.parametrize("job", ["learn", "label"])
def test_the_same_annotations_give_the_command_lines_extractor(bench, job):
    annotate(bench, 0)
    bench.api.run_job(f"{bench.path}/{job}/")
    ours = Extractor.loads(bench.api.get(f"{bench.path}/extractor.json"))
    pages = [Page(dish(number)) for number in range(4)]
    theirs = learn(pages, annotations=[(pages[0], Annotation("", truth(0), ("title", "cook")))])

    def conduct(extractor):
        later = [dish(4), dish(5, stale_cook="Old Hand"), dish(4).replace(b"class=cook", b"")]
        return (
            [[w[2:] for w in extractor.witnesses(name)] for name in ("title", "cook")],
            [(each.records, each.doubts) for each in map(extractor.extract, later)],
        )

    assert conduct(ours) == conduct(theirs)
    assert len(ours.witnesses("title")) == 3
    assert ours.extract(dish(5, stale_cook="Old Hand")).doubts


def test_a_named_group_gets_witnesses_and_habits(bench):
    bench.patch(labels={"cook": [bench.group("Ida Lind")]})
    assert set(bench.witnesses("cook")) == {"page", "json-ld"}
    bench.upload({"4.html": dish(4, stale_cook="Old Hand")})
    assert bench.doubts(4) == [("cook", "differs")]


def test_a_field_of_two_groups_is_a_choice(bench):
    bench.patch(labels={"who": [bench.group("Ida Lind"), bench.group("Leek soup")]})
    [record] = bench.records(1)
    assert len(record["who"]) == 1
    assert bench.doubts(1) == [("who", "differs")]


def test_learning_again_keeps_what_people_changed(bench):
    annotate(bench, 0, 1)
    bench.learn()
    bench.patch(labels={"title": [bench.group("Ida Lind")]})
    bench.upload({"4.html": dish(4)})
    for _ in range(2):
        assert bench.learn() == []
        assert bench.records(4) == [{"title": ["Lev Orlo"]}]
        assert bench.draft()["row"] is None
    bench.api.run_job(f"{bench.path}/label/")
    bench.learn()
    assert bench.records(4) == truth(4)


def test_learning_again_leaves_the_rows_to_the_labels(api, learnt_shop, page_set):
    api.import_annotations(learnt_shop, sample_jsonl(2))
    api.run_job(f"{learnt_shop}/label/")
    before = api.get(f"{learnt_shop}/draft/")
    api.patch(f"{learnt_shop}/draft/", labels={"title": before["labels"]["title"]})
    api.run_job(f"{learnt_shop}/learn/")
    after = api.get(f"{learnt_shop}/draft/")
    assert (list(after["labels"]), after["row"]) == (["title"], None)
    assert after["effective_row"] != "page"


def test_labels_survive_a_learner_that_cannot_give_them(bench):
    bench.patch(labels={"photo": [bench.group("https://pantry.example/0.jpg")]})
    bench.pick("title", "Leek soup")
    source = bench.get(0, "source")["source"]
    start = source.index("Ida Lind</p>")
    bench.post("picks", page=bench.id(0), field="first", right={"start": start, "end": start + 3})
    before = bench.records(2)

    assert any(
        "'photo'" in warning
        for warning in bench.learn(learner="trinity", options={"tags": "class"})
    )
    assert bench.records(2)[0]["title"] == ["Rye bread"]
    assert bench.learn(learner="nested") == []
    assert bench.records(2) == before


def test_labels_named_under_trinity_reach_nested(bench):
    bench.learn(learner="trinity")
    bench.patch(labels={"cook": [bench.group("Ida Lind")]})
    assert bench.learn(learner="nested") == []
    assert bench.records(3) == [{"cook": ["Ana Ruiz"]}]


def test_a_witness_is_switched_in_one_step_and_stays_off(bench):
    bench.pick("cook", "Ida Lind")
    bench.upload({"4.html": dish(4, stale_cook="Old Hand")})
    data = bench.witnesses("cook", 4)["json-ld"]
    assert (data["values"][0]["text"], data["agrees"]) == ("Old Hand", False)

    bench.patch(witness={"field": "cook", "name": data["name"], "off": True})
    assert bench.witnesses("cook", 4)["json-ld"] == data | {"off": True}
    last = {"field": "cook", "name": bench.witnesses("cook")["page"]["name"], "off": True}
    assert "last witness" in bench.patch(400, witness=last)["detail"]
    bench.post("undo")
    assert bench.doubts(4) == [("cook", "differs")]
    bench.post("redo")
    for learner in ("trinity", "nested"):
        bench.learn(learner=learner)
    assert (bench.witnesses("cook")["json-ld"]["off"], bench.doubts(4)) == (True, [])
    on = {"field": "cook", "name": bench.witnesses("cook")["json-ld"]["name"], "off": False}
    bench.patch(witness=on)
    bench.learn()
    assert bench.doubts(4) == [("cook", "differs")]


def test_a_new_field_gets_the_type_that_all_its_values_have(bench, project):
    draft = bench.pick("cost", "$4.50")
    assert draft["undo"].endswith("Gave cost the type price")
    assert project.fields.get().type == "price"
    bench.post("undo")
    assert not project.fields.exists()

    bench.upload({"4.html": dish(4), "5.html": dish(5, price="ask us")})
    bench.learn()
    bench.pick("cost", "$4.50")
    assert project.fields.get().type == "text"


def test_a_draft_of_the_first_release_can_be_worked_on(api):
    body = {"file": SimpleUploadedFile("project.zip", RELEASED.read_bytes())}
    api.call("post", "projects/import/", body, 201, "multipart")
    draft = Draft.objects.first()
    path, key = f"page-sets/{draft.page_set_id}", draft.page_set.project.fields.first().key
    page = draft.page_set.pages.first()
    [value], *_ = api.get(f"pages/{page.pk}/records/")["records"][0].values()
    pick = {"sha256": page.blob_id, **value["span"], "right": True}  # As that release stored it.
    draft.steps.update(picks={key: [pick]})

    def table():
        pages = api.all(f"{path}/records/")
        rows = (row for page in pages for row in page["records"])
        return [{name: [v["text"] for v in cell] for name, cell in row.items()} for row in rows]

    before = table()
    api.post(f"{path}/draft/redo/")
    api.post(f"{path}/draft/undo/")
    assert api.run_job(f"{path}/learn/")["warnings"] == []
    assert table() == before != []
