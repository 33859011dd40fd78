import pytest

from studio.engine import Page
from studio.engine.page import unescape
from studio.engine.page.text import visible_text
from tests.engine.sites.cases import CASES
from tests.engine.sites.generator import generate

SEEDS = range(48)
# Their values are in the page in a form that only the engine decodes.
INDIRECT = {
    "address-masked-by-a-cdn",
    "json-ld-with-markup-and-references",
    "json-parsed-from-a-string",
    "body-less-its-adverts",
    "value-in-a-closed-tab",
}


@pytest.mark.parametrize("name", CASES)
def test_case_gives_the_true_records_on_fresh_pages(name):
    CASES[name]().check("nested")


@pytest.mark.parametrize("seed", SEEDS)
def test_random_site_gives_the_true_records_on_fresh_pages(seed):
    generate(seed).check("nested")


def test_sites_ask_only_for_values_on_the_page_and_fields_seen_while_learning():
    for site in [make() for name, make in CASES.items() if name not in INDIRECT] + [
        generate(seed) for seed in SEEDS
    ]:
        known = {field for sample in site.learning for record in sample.records for field in record}
        for sample in site.learning + site.fresh:
            page = Page(sample.raw)
            shown = visible_text(list(page.document.children)) + unescape(page.source)
            for record in sample.records:
                assert record.keys() <= known, site.name
                assert all(v in shown for values in record.values() for v in values), site.name


def test_a_seed_always_gives_the_same_site():
    assert generate(7) == generate(7) != generate(8)
