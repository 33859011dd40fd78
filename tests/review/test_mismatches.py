import pytest


def first(**values):
    return lambda records: [{**records[0], **values}, *records[1:]]


def swapped(one, other):
    return lambda records: first(**{one: records[0][other], other: records[0][one]})(records)


def crossed(records):
    one, other, *rest = records
    return [{**one, "price": other["price"]}, {**other, "price": one["price"]}, *rest]


FAULTS = {
    "missed": first(year=["3000"]),
    "extra": first(year=[]),
    "wrong_boundary": lambda rs: first(author=rs[0]["author"][0].split()[-1:])(rs),
    "wrong_field": swapped("title", "author"),
    "wrong_record": crossed,
}
RECORD_FAULTS = {
    "a row too many": lambda records: records[1:],
    "a lost record": lambda records: [*records, {"title": ["Unwritten"], "year": ["3000"]}],
    "no records": lambda records: [],
}


def concede(api, page, expect=None, **changes):
    report = api.get(f"{page}/mismatches/")
    body = {"index": 0, "revision": report["revision"], "draft_revision": report["draft_revision"]}
    return api.post(f"{page}/annotation/concede/", expect, **body | changes)


@pytest.mark.parametrize("kind", FAULTS)
def test_each_kind_is_named_and_placed(api, scored_shop, miswrite, kind):
    page = miswrite(-1, FAULTS[kind])
    source = api.get(f"{page}/source/")["source"]
    report = api.get(f"{page}/mismatches/")
    assert (report["scored"], report["seen"]) == (True, False)
    assert {each["kind"] for each in report["mismatches"]} == {kind}
    for each in report["mismatches"]:
        for side in ("expected", "extracted"):
            quoted = each[f"{side}_at"] and source[slice(*each[f"{side}_at"])]
            assert quoted == (None if each[side] == "3000" else each[side])
    listed = api.all(f"{scored_shop}/mismatches/", kind=kind, scope="unseen")
    assert [each["index"] for each in listed] == [each["index"] for each in report["mismatches"]]


@pytest.mark.parametrize("fault", FAULTS | RECORD_FAULTS)
def test_conceding_every_error_restores_the_true_records(api, scored_shop, miswrite, fault):
    page = miswrite(-1, lambda records: records)
    truth = api.get(f"{page}/annotation/")["records"]
    miswrite(-1, (FAULTS | RECORD_FAULTS)[fault])
    left = len(api.get(f"{page}/mismatches/")["mismatches"])
    while left:
        concede(api, page)
        before, left = left, len(api.get(f"{page}/mismatches/")["mismatches"])
        assert left < before
    assert api.get(f"{page}/annotation/")["records"] == truth
    assert api.get(f"{scored_shop}/quality/")["all"]["records"]["f1"] == 1


def test_a_stale_concession_changes_nothing(api, scored_shop, miswrite):
    page = miswrite(0, FAULTS["missed"])
    for stale in ({"revision": 1}, {"draft_revision": 99}, {"index": 1}):
        concede(api, page, expect=409, **stale)
    assert api.get(f"{page}/annotation/")["records"][0]["year"] == ["3000"]


def test_an_unconfirmed_annotation_has_no_errors(api, scored_shop, page_set):
    page = f"pages/{page_set.pages.last().pk}"
    api.put(f"{page}/annotation/", records=[{"title": ["Half done"]}], confirmed=False)
    report = api.get(f"{page}/mismatches/")
    assert (report["scored"], report["mismatches"]) == (False, [])
    assert api.get(f"{scored_shop}/quality/")["all"]["pages"] == page_set.pages.count() - 1


def test_the_list_is_paged_and_goes_round_after_a_page(api, scored_shop, miswrite):
    pages = [int(miswrite(n, FAULTS["wrong_field"]).split("/")[1]) for n in (0, 2, 5)]

    def listed(**query):
        return [each["page"] for each in api.get(f"{scored_shop}/mismatches/", **query)["results"]]

    assert listed(offset=1, limit=2) == pages[:2]
    assert listed(field="title", after=pages[1]) == [pages[2], *pages[:2]]
    assert listed(field="title", after=pages[2], scope="seen") == pages[:2]
    assert listed(field="no such field") == []


def test_a_wrong_boundary_is_placed_within_what_was_extracted(api, page_set):
    def film(year):
        return f"<h1>Film {year - 1900}</h1><i>{year}</i><p class=made>Made in {year}</p>".encode()

    shop = f"page-sets/{page_set.pk}"
    api.upload(page_set, {f"{year}.html": film(year) for year in (1984, 1999, 2001)})
    api.run_job(f"{shop}/learn/", learner="trinity")
    groups = api.all(f"{shop}/groups/")
    [made] = [each["name"] for each in groups if "Made in 1984" in each["samples"]]
    api.patch(f"{shop}/draft/", labels={"year": [made]})
    page = f"pages/{page_set.pages.first().pk}"
    api.put(f"{page}/annotation/", records=[{"year": ["1984"]}])
    [mismatch] = api.get(f"{page}/mismatches/")["mismatches"]
    assert mismatch["expected_at"][0] == film(1984).rindex(b"1984")
