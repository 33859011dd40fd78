import pytest

from studio.samples import sample_annotations

TRUTH = sample_annotations()


@pytest.fixture
def pick(api, page_set, learnt_shop):
    page = page_set.pages.get(name=TRUTH[0].page)
    source = api.get(f"pages/{page.pk}/source/")["source"]

    def send(field, expect=None, **texts):
        spans = {}
        for side, text in texts.items():
            start = source.index(text, source.index("<body"))
            spans[side] = {"start": start, "end": start + len(text)}
        return api.post(f"{learnt_shop}/draft/picks/", expect, page=page.pk, field=field, **spans)

    return send


def column(api, shop, field):
    pages = api.all(f"{shop}/records/")
    return [v["text"] for page in pages for row in page["records"] for v in row.get(field, ())]


def true_column(field):
    return [text for page in TRUTH for record in page.records for text in record[field]]


def test_one_pick_a_field_gives_the_whole_table(api, learnt_shop, pick):
    for field in ("title", "author", "year"):
        pick(field, right=TRUTH[0].records[1][field][0])
    for field in ("title", "author", "year"):
        assert column(api, learnt_shop, field) == true_column(field)


def test_a_part_of_a_text_gets_a_group_and_undo_takes_it_back(api, learnt_shop, pick):
    before = api.get(f"{learnt_shop}/draft/")
    forename = TRUTH[0].records[0]["author"][0].split()[0]
    draft = pick("forename", right=forename)

    assert column(api, learnt_shop, "forename")[:3] == [
        author.split()[0] for author in true_column("author")[:3]
    ]
    [name] = draft["labels"]["forename"]
    group = next(each for each in api.all(f"{learnt_shop}/groups/") if each["name"] == name)
    assert forename in group["samples"]

    undone = api.post(f"{learnt_shop}/draft/undo/")
    assert (undone["template"], undone["labels"]) == (before["template"], {})
    assert api.post(f"{learnt_shop}/draft/redo/")["labels"] == draft["labels"]


def test_a_wrong_value_goes_and_the_right_pick_stays(api, learnt_shop, pick):
    first, second = (record["title"][0] for record in TRUTH[0].records[:2])
    pick("title", right=second)
    pick("Title", wrong=first)
    titles = column(api, learnt_shop, "title")
    assert (first in titles, second in titles) == (False, True)


def test_a_pick_of_no_value_is_refused_and_changes_nothing(api, project, learnt_shop, pick):
    before = api.get(f"{learnt_shop}/draft/")
    assert "no value at that place" in pick("title", expect=400, right="<body")["detail"]
    assert "right value" in pick("title", expect=400)["detail"]
    assert api.get(f"{learnt_shop}/draft/") == before
    assert not project.fields.exists()


def test_a_papers_template_takes_whole_groups_only(api, learnt_shop, pick):
    api.run_job(f"{learnt_shop}/learn/", learner="trinity")
    title = TRUTH[0].records[0]["title"][0]
    assert "cannot be split" in pick("title", expect=400, right=title[:4])["detail"]
    pick("title", right=title)
    assert title in column(api, learnt_shop, "title")


def test_a_right_and_a_wrong_value_together_replace_a_wrong_group(api, learnt_shop, pick):
    book = TRUTH[0].records[0]
    authors = pick("author", right=book["author"][0])["labels"]["author"]
    api.patch(f"{learnt_shop}/draft/", labels={"title": authors})

    pick("title", wrong=book["author"][0], right=book["title"][0])
    assert column(api, learnt_shop, "title") == true_column("title")


def test_calling_the_only_pick_wrong_unlabels_the_field(pick):
    title = TRUTH[0].records[0]["title"][0]
    pick("shelf", right="Adventure")
    pick("title", right=title)
    assert list(pick("shelf", wrong="Adventure")["labels"]) == ["title"]
