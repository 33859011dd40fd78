"""Exports are written from a site's learning pages, and judged on its fresh ones."""

import ast
import csv
import io
from dataclasses import replace

import parsel
import pytest

from studio.engine import Annotation, ExtractorError, Field, Page, learn
from studio.engine.export import export
from studio.engine.export.table.lines import read_csv
from studio.engine.export.table.running import BrowserTree, ParselTree
from tests.engine.sites.cases import CASES

# On their fresh pages the extractor guesses, rejects or joins rows as no selector can.
BEYOND_A_SCRIPT = {
    "cell-spanning-rows",
    "error-pages",
    "header-repeats-later",
    "lead-record-in-other-markup",
    "list-gains-sections-and-numbers",
    "new-block-before-the-fields",
    "many-error-pages",
    "strays-among-detail-pages",
}
BOOK = "<h1>{}</h1><dl><dt>By:</dt><dd>{}</dd><dt>Format:</dt><dd>Paper</dd></dl>"
HOSTILE = ['"""; raise SystemExit #', "=a'\\", "{0} %s é"]


def pages_of(samples):
    return [Page(sample.raw, f"{number}.html") for number, sample in enumerate(samples)]


def program(text):
    names = {}
    exec(text, names)
    return names["extract"]


def taught(markup, *values, learner):
    """An extractor and its pages, which are `markup` with each dict of values filled in."""
    pages = [
        Page(markup.format(*each.values()).encode(), f"{n}.html") for n, each in enumerate(values)
    ]
    records = ([{name: [text] for name, text in each.items()}] for each in values)
    notes = [
        (p, Annotation(p.name, r, tuple(values[0]))) for p, r in zip(pages, records, strict=True)
    ]
    return learn(pages, learner=learner, annotations=notes), pages


def books(markup=BOOK, learner="nested"):
    pairs = [("Emma", "Jane Austen"), ("Kim", "Rudyard Kipling"), ("Dracula", "Bram Stoker")]
    return taught(
        markup, *({"title": title, "author": author} for title, author in pairs), learner=learner
    )


@pytest.mark.parametrize("name", sorted(CASES.keys() - BEYOND_A_SCRIPT))
def test_the_script_gives_the_true_records_on_fresh_pages(name):
    site = CASES[name]()
    made = export(site.learn("nested"), pages_of(site.learning), "python")
    extract = program(made.text)
    assert [extract(each.raw) for each in site.fresh] == [each.records for each in site.fresh]


@pytest.mark.parametrize("name", ["lead-record-in-other-markup", "strays-among-detail-pages"])
def test_it_names_just_the_pages_on_which_the_script_differs(name):
    site = CASES[name]()
    extractor, pages = site.learn("nested"), pages_of(site.learning + site.fresh)
    made = export(extractor, pages, "python")
    extract = program(made.text)
    differing = [p.name for p in pages if extract(p.raw) != extractor.extract(p).records]
    assert [each.page for each in made.differences] == differing != []
    assert f"on {len(pages) - len(differing)} of {len(pages)} pages" in made.summary


@pytest.mark.parametrize("learner", ["trinity", "pairwise"])
def test_the_papers_learners_are_exported_too(learner):
    extractor, pages = books(learner=learner)
    assert extractor.extract(pages[1]).records == [
        {"title": ["Kim"], "author": ["Rudyard Kipling"]}
    ]
    for form in ("python", "selectors"):
        assert export(extractor, pages, form).differences == ()


@pytest.mark.parametrize("name", ["json-in-each-records-attribute", "state-keyed-by-slug"])
def test_data_fields_get_a_selector_and_a_json_path(name):
    site = CASES[name]()
    lines = read_csv(export(site.learn("nested"), pages_of(site.learning), "selectors").text)
    assert any(line.json_path and line.css and line.xpath for line in lines)
    for page, sample in zip(pages_of(site.fresh), site.fresh, strict=True):
        for tree in (ParselTree, BrowserTree):
            assert tree(page, "css").records(lines) == sample.records


@pytest.mark.parametrize("name", ["sale-price-beside-old-price", "flat-records-with-a-list"])
def test_the_xpath_gives_the_true_records_in_parsel(name):
    site = CASES[name]()
    lines = read_csv(export(site.learn("nested"), pages_of(site.learning), "selectors").text)
    found = [ParselTree(page, "xpath").records(lines) for page in pages_of(site.fresh)]
    assert found == [sample.records for sample in site.fresh]


def test_a_caption_outlives_a_new_line_and_is_not_taken_for_a_longer_one():
    extractor, pages = books()
    later = "<h1>Ulysses</h1><dl><dt>Edited By:</dt><dd>H. Gabler</dd><dt>By:</dt><dd>J. Joyce</dd>"
    script = export(extractor, pages, "python").text
    assert program(script)(later.encode()) == [{"title": ["Ulysses"], "author": ["J. Joyce"]}]
    lines = csv.DictReader(io.StringIO(export(extractor, pages, "selectors").text))
    [xpath] = [line["xpath"] for line in lines if line["field"] == "author" and line["xpath"]]
    assert parsel.Selector(later).xpath(xpath).xpath("string()").getall() == ["J. Joyce"]


def test_only_sloppy_markup_gets_a_mended_parser():
    tidy = export(*books("<ul><li class=t>{}</li><li class=a>{}</li><li>New</li></ul>"), "python")
    sloppy = export(*books("<ul><li class=t>{}<li class=a>{}<li>New</ul>"), "python")
    assert tidy.differences == sloppy.differences == ()
    assert ("class Soup" in tidy.text, "class Soup" in sloppy.text) == (False, True)
    assert tidy.text.count("\n") < 45


@pytest.mark.parametrize(
    ("extra", "helper"), [("<i hidden>x</i>", "HIDDEN"), ("&shy;", "INVISIBLE")]
)
def test_a_script_has_a_thorough_helper_only_if_the_pages_need_it(extra, helper):
    plain, odd = (export(*books(BOOK.replace("</h1>", f"{e}</h1>")), "python") for e in ("", extra))
    assert plain.differences == odd.differences == ()
    assert (helper in plain.text, helper in odd.text) == (False, True)


@pytest.mark.parametrize("charset", ["utf-8", "shift_jis", "iso-8859-1"])
def test_the_script_decodes_as_a_browser_does(charset):
    codec, sign = {"shift_jis": ("cp932", "①"), "iso-8859-1": ("cp1252", "€")}.get(
        charset, ("utf-8-sig", "é")
    )
    extractor, pages = books()
    sources = (
        f"<meta charset={charset}>{p.source}".replace("</h1>", f"{sign}</h1>") for p in pages
    )
    pages = [Page(source.encode(codec), "a.html") for source in sources]
    extract = program(export(extractor, pages, "python").text)
    assert extract(pages[0].raw)[0]["title"] == [f"Emma{sign}"]


def test_users_text_stays_text():
    markup = (
        """<h1 class="a'b\\">{}</h1><dl><dt>It's "by":</dt><dd>{}</dd><dt>No:</dt><dd>1</dd></dl>"""
    )
    extractor, pages = books(markup)
    title, author, site = HOSTILE
    fields = (
        Field(title, cleanup=r'''^(\w\w)|"""\''''),
        Field(author),
        Field(site, constant=title),
    )
    labels = {title: extractor.labels["title"], author: extractor.labels["author"]}
    extractor = replace(extractor, fields=fields, labels=labels)
    wanted = [{title: ["Em"], author: ["Jane Austen"], site: [title]}]

    script, selectors = (export(extractor, pages, form) for form in ("python", "selectors"))
    assert script.differences == selectors.differences == ()
    assert program(script.text)(pages[0].raw) == wanted
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(script.text)))
    cells = [cell for line in csv.reader(io.StringIO(selectors.text)) for cell in line]
    assert f"'{author}" in cells
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)


def test_it_says_what_it_leaves_out():
    extractor, pages = books()
    fields = (Field("title", value_map={"Emma": "E", "*": ""}), Field("author"))
    alone = [Page(b"<h1>Emma</h1><dl><dt>Format:</dt><dd>Paper</dd></dl>", "a.html")]
    notes = " ".join(export(replace(extractor, fields=fields), alone, "python").notes)
    assert "author is left out" in notes
    assert "It gives title as the page has it" in notes
    assert "carries no doubts" in notes
    assert "has doubts on 1 of these pages" in notes
    with pytest.raises(ExtractorError, match="label a field first"):
        export(learn(pages), pages, "python")


def test_each_design_of_a_site_is_exported():
    old, old_pages = books()
    new, new_pages = books("<article><h2>{}</h2><address>{}</address><hr></article>")
    both = replace(new, layouts=(old.layout,))
    for form in ("python", "selectors"):
        assert export(both, old_pages + new_pages, form).differences == ()
    assert "1 of the extractor's 2 designs" in export(both, new_pages, "python").notes[0]


def test_a_page_that_the_first_examples_do_not_show_teaches_a_second_try(monkeypatch):
    monkeypatch.setattr("studio.engine.export.exporting._EXAMPLES", 1)
    extractor, pages = books()
    alone = Page(b"<h1>Beowulf</h1><dl><dt>Format:</dt><dd>Paper</dd></dl>", "a.html")
    assert export(extractor, [alone, *pages], "python").differences == ()
