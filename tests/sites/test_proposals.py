"""Labels that are proposed from a kind or from the project's other sites."""

import pytest

from tests.sites import shops

NORTH, SOUTH, EAST = map(shops.host, range(3))


@pytest.fixture
def south(api, sites):
    """A learnt site of a product project."""
    api.put(f"{sites.path}/kind/", name="product")
    page_set = sites.add(1)
    sites.do("learn")
    return page_set


def first_samples(sites, page_set):
    cells = sites.cells(page_set)
    return {name: cell["samples"][0]["text"] for name, cell in cells.items() if cell["samples"]}


def test_a_kind_proposes_and_nothing_is_published_until_it_is_accepted(api, sites, south):
    draft, item = f"page-sets/{south.pk}/draft", shops.product(1, 0)
    assert first_samples(sites, south).items() >= {("price", "13.16 EUR"), ("sku", item.sku)}
    assert all(cell["is_proposed"] and cell["reason"] for cell in sites.cells(south).values())
    assert sites.do("publish") == {SOUTH: "Its proposals have not been accepted."}
    assert "proposals" in api.post(f"page-sets/{south.pk}/versions/", expect=400)["detail"]

    api.post(f"{draft}/accept/", names=["sku"])
    version = api.post(f"page-sets/{south.pk}/versions/")
    assert south.versions.get().labelled == ["sku"]
    assert any("nobody accepted: title, price" in each for each in version["warnings"])
    assert "sku" in api.post(f"{draft}/accept/", expect=400, names=["sku"])["detail"]

    assert sites.do("accept") == {}
    assert sites.states() == [(SOUTH, "unpublished")]
    assert "price" in api.post(f"{draft}/undo/")["proposed"]


def test_one_pick_of_another_reading_corrects_and_outlasts_learning_again(api, sites, south):
    draft = f"page-sets/{south.pk}/draft"
    [other] = [each for each in sites.cells(south)["price"]["others"] if each["text"] == "€3.40"]
    after = api.post(f"{draft}/picks/", page=other["page"], field="price", right=other["span"])
    api.patch(f"{draft}/", labels={**after["labels"], "brand": []})
    for _ in range(2):
        cells = sites.cells(south)
        assert [s["text"] for s in cells["price"]["samples"]] == [f"{n}.40 EUR" for n in (3, 4, 5)]
        assert (cells["price"]["state"], cells["brand"]["state"]) == ("filled", "left_empty")
        assert set(api.get(f"{draft}/")["proposed"]) == set(cells) - {"price", "brand"}
        sites.do("learn")


def test_a_labelled_site_teaches_the_next_but_a_proposal_teaches_none(api, sites):
    north, south, east = sites.labelled(0), sites.add(1), sites.add(2)
    sites.point(north, "footer", "Since 1999")
    api.upload(south, {n: p.replace(b"Since 1999", b"") for n, p in shops.pages(1).items()})
    sites.do("learn", south)
    item = shops.product(1, 0)
    assert first_samples(sites, south) == {"name": item.title, "code": item.sku}
    assert sites.cells(south)["footer"]["state"] == "not_found"
    assert south.jobs.get().warnings == ["No place was found for footer."]

    api.delete(f"page-sets/{north.pk}/")
    sites.do("learn", east)
    assert sites.rows()[EAST]["state"] == "unlabelled"


def test_a_kind_follows_renamed_fields_and_works_from_one_page(api, project, sites):
    api.put(f"{sites.path}/kind/", name="product")
    api.patch(f"fields/{project.fields.get(name='sku').pk}/", name="article")
    api.put(f"{sites.path}/kind/", name="product")
    api.delete(f"fields/{project.fields.get(name='brand').pk}/")
    lone = sites.add(1, [0])
    sites.do("learn")
    assert first_samples(sites, lone)["article"] == shops.product(1, 0).sku
    assert not project.fields.filter(name__in=["sku", "brand"]).exists()


def test_the_studio_says_what_pages_look_like_and_takes_a_kinds_file(api, project, sites):
    south = sites.add(1)
    assert api.get(f"page-sets/{south.pk}/site/")["looks_like"] == "product"
    assert "not TOML" in api.put(f"{sites.path}/kind/", expect=400, file="[fields")["detail"]
    [text] = [each["file"] for each in api.all("kinds/") if each["name"] == "product"]
    api.put(f"{sites.path}/kind/", file=text.replace("fields.sku", "fields.code"))
    sites.do("learn")
    assert first_samples(sites, south)["code"] == shops.product(1, 0).sku
    api.delete(f"{sites.path}/kind/")
    assert api.get(f"{sites.path}/sites/")["kind"] is None


def learnt_with(api, sites, change):
    """The cells of a shop whose pages were changed, each by `change(number, page)`."""
    api.put(f"{sites.path}/kind/", name="product")
    page_set = sites.project.page_sets.create(name=SOUTH)
    api.upload(page_set, {f"{n}.html": change(n, shops.page(1, n)) for n in range(3)})
    sites.do("learn")
    return page_set


def test_another_reading_is_shown_where_it_differs(api, sites):
    def trade_price_alike_at_first(number, page):
        return page.replace(b"3.40", shops.product(1, 0).price.encode()) if number == 0 else page

    cell = sites.cells(learnt_with(api, sites, trade_price_alike_at_first))["price"]
    assert cell["samples"][0]["text"] == "13.16 EUR"
    assert [each["text"] for each in cell["others"]] in (["€4.40"], ["€5.40"])


def test_a_long_unknown_text_can_be_mapped_from_the_grid(api, sites):
    notice = b"Ask* at the counter" + b", or ring" * 12

    def with_notice(number, page):
        return page.replace(b"https://schema.org/OutOfStock", notice).replace(
            b"Out of stock", notice
        )

    page_set = learnt_with(api, sites, with_notice)
    entry = [sites.cells(page_set)["availability"]["unread"], "OutOfStock"]
    api.patch(
        f"page-sets/{page_set.pk}/draft/", site_changes={"availability": {"value_map": [entry]}}
    )
    samples = sites.cells(page_set)["availability"]["samples"]
    assert {each["text"] for each in samples} == {"InStock", "OutOfStock"}


def test_a_field_without_a_place_leaves_the_version_its_baseline(api, sites):
    text = '[fields.title]\ntags = ["h1"]\n[fields.colour]\n[fields.cost]\ntype = "price"'
    api.put(f"{sites.path}/kind/", file=text)
    south = sites.add(1)
    for action in ("learn", "accept", "publish", "run"):
        assert sites.do(action) == {}
    [run] = api.all(f"page-sets/{south.pk}/runs/")
    assert run["partial"] == len(south.versions.get().baseline_pages) == 4
