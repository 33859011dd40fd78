"""Parameters, tokenisation, operators, places and failures of the papers' learners."""

import json
from dataclasses import replace

import pytest
import regex

from studio.engine import (
    Extractor,
    ExtractorError,
    Field,
    LearningError,
    LimitError,
    Page,
    learn,
)
from studio.engine.papers.nodes import MAX_NESTING
from studio.engine.papers.options import Options
from studio.engine.papers.tokens import Tokenisation, TokenStream
from studio.engine.rules.template import group_values

both = pytest.mark.parametrize("learner", ["trinity", "pairwise"])


def learnt(*sources, learner="trinity", sizes=(), **tokenisation):
    options = Options(*sizes, tokenisation=Tokenisation(**tokenisation))
    return learn([source.encode() for source in sources], learner=learner, options=options)


def notation(*sources, **settings):
    return learnt(*sources, **settings).notation()


def values(extractor, source):
    return [value.text for value in group_values(extractor.template, Page(source.encode()))]


def test_what_some_pages_lack_is_optional():
    page = "<h1>Shop</h1><h2>{}</h2>{}".format
    extractor = learnt(page("a", "<i>x</i>"), page("b", ""), page("c", "<i>y</i>"))
    assert extractor.notation() == page("{A}", "(<i>{B}</i>)?")
    assert values(extractor, page("d", "")) == ["d"]
    assert values(extractor, page("d", "<i>z</i>")) == ["d", "z"]


def test_pages_in_which_no_value_varies_are_refused():
    with pytest.raises(LearningError, match="no value varies"):
        learnt("<h1>Shop</h1><hr>", "<h1>Shop</h1>")


def test_a_closure_is_a_star_only_if_some_page_has_the_pattern_once():
    assert notation("a<br>b<br>c", "d<br>e<br>f<br>g") == "{A}<br/>({B}<br/>)+{C}"
    assert notation("a<br>b", "d<br>e<br>f<br>g") == "{A}<br/>({B}<br/>)*{C}"


@both
def test_min_leaves_shorter_patterns_in_the_data(learner):
    sources = "<div><p>a<br>b</p></div>", "<div><p>c<br>d</p></div>"
    assert notation(*sources, learner=learner) == "<div><p>{A}<br/>{B}</p></div>"
    assert notation(*sources, learner=learner, sizes=[2]) == "<div><p>{A}</p></div>"


def test_max_bounds_the_patterns():
    sources = "<main><div><p>a</p></div></main>", "<main><div><p>b</p></div></main>"
    for largest in (1, 2, 3):
        nodes = learnt(*sources, sizes=(1, largest)).template.nodes
        assert max(len(node.pattern) for node in nodes) == largest


@pytest.mark.parametrize(("shared", "largest"), [(100, 10), (999, 50)])
def test_max_is_a_twentieth_of_the_shortest_page_but_at_least_ten(shared, largest):
    frame = "".join(f"<t{number}>" for number in range(shared))
    assert len(learnt(frame + "a", frame + "b<hr>" * 99).template.nodes[0].pattern) == largest


@pytest.mark.parametrize(("sizes", "message"), [((0,), "at least 1"), ((3, 2), "below min")])
def test_impossible_sizes_are_refused(sizes, message):
    with pytest.raises(LearningError, match=message):
        Options(*sizes)


@pytest.mark.parametrize(
    ("settings", "tokens"),
    [
        ({}, ['<a class="x y">', "Hi", "<b>", "you &amp; me", "</b>"]),
        ({"tags": "name"}, ["<a>", "Hi", "<b>", "you &amp; me", "</b>"]),
        ({"formatting_as_text": True}, ['<a class="x y">', "Hi you &amp; me"]),
        ({"text": "word"}, ['<a class="x y">', "Hi ", "<b>", "you ", "&amp; ", "me ", "</b>"]),
        (
            {"tags": "full", "formatting_as_text": True},
            ['<a class="x y" href="', "/7", '">', "Hi you &amp; me"],
        ),
    ],
)
def test_tokenisation(settings, tokens):
    source = b"<A id=7 href=/7 class='x  y'> Hi <b>you<!-- c --> &#38;\n me</b><script>1</script>"
    assert TokenStream(Page(source), Tokenisation(**settings)).tokens == tokens


@both
def test_formatting_tags_can_be_text(learner):
    sources = "<p>Now <b>5</b> left</p>", "<p>Just <b>2</b> more</p>"
    assert notation(*sources, learner=learner) == "<p>{A}<b>{B}</b>{C}</p>"
    extractor = learnt(*sources, learner=learner, formatting_as_text=True)
    assert extractor.notation() == "<p>{A}</p>"
    assert values(extractor, "<p>S<em>old</em> out</p>") == ["Sold out"]


@both
def test_words_and_attributes_can_be_tokens(learner):
    sources = '<a href="/1">By Ann Lee</a>', '<a href="/2">By Bo</a>'
    extractor = learnt(*sources, learner=learner, tags="full", text="word")
    assert extractor.notation() == '<a href="{A}">By {B}</a>'
    assert values(extractor, '<a href="/3?a&amp;b">By Cy Twombly</a>') == ["/3?a&b", "Cy Twombly"]


@both
def test_malformed_pages_are_not_repaired(learner):
    page = "<table><b><i>{}</b></i><td>{}</span><li>".format
    extractor = learnt(page("a", "b"), page("c", "d"), learner=learner)
    assert extractor.notation() == page("{A}", "{B}")
    assert values(extractor, page("e", "f")) == ["e", "f"]


def test_pairwise_finds_its_step_again_among_texts_that_differ():
    page = "<h1>{}</h1>{}<p>{}</p><i>{}</i><u>{}</u><s>{}</s>".format
    sources = page("a", "<hr>", "b", "c", "d", "e"), page("f", "", "g", "h", "i", "j")
    assert notation(*sources, learner="pairwise") == page(
        "{A}", "({B})?", *["{C}", "{D}", "{E}", "{F}"]
    )


@both
def test_a_new_advert_in_a_pattern_moves_no_value(learner):
    page = "<div><h1>{}</h1></div><hr>{}<section><div><p>{}</p></div></section>".format
    extractor = learnt(page("a", "", "b"), page("c", "", "d"), learner=learner)
    assert values(extractor, page("e", "<aside>Buy now</aside>", "f")) == ["e", "f"]


@both
def test_a_field_that_has_lost_both_its_sides_makes_the_page_partial(learner):
    page = "<h1>Shop</h1><h2>{}</h2><p>Open daily</p><hr>{}".format
    extractor = learnt(page("a", "<b>1</b>"), page("b", "<b>2</b>"), learner=learner)
    fields, labels = (Field("title"), Field("price")), {"title": ("A",), "price": ("B",)}
    changed = page("c", "<b>3</b>").replace("<hr><b>3</b>", "<i>3</i>").encode()
    extraction = replace(extractor, fields=fields, labels=labels).extract(changed)
    assert (extraction.records, extraction.status) == ([{"title": ["c"]}], "partial")
    assert extraction.reason.startswith("price may be missing a value")
    assert extractor.extract(changed).status == "matched"


@both
@pytest.mark.parametrize(
    ("settings", "spelt", "text"),
    [
        ({}, "Caf&eacute; &amp;\n 📚 bar", "Café & 📚 bar"),
        ({}, "one<!-- c --> two", "one two"),
        ({}, "&lt;3&gt;", "<3>"),
        ({"formatting_as_text": True}, "a <b>bold</b> end", "a bold end"),
        ({"text": "word"}, "Ann &amp; Bo", "Ann & Bo"),
    ],
)
def test_a_values_span_is_its_place_in_the_source(learner, settings, spelt, text):
    page = "<meta charset=utf-8>\r\n<h1>📖 &copy;</h1>\r<p>\r\n  {}&nbsp;\r\n</p>".format
    extractor = learnt(page("x"), page("y"), learner=learner, **settings)
    new = Page(page(spelt).encode())
    [value] = group_values(extractor.template, new)
    assert (value.text, new.source[slice(*value.span)]) == (text, spelt)


@pytest.mark.parametrize("quote", ['"', "'", ""])
def test_the_span_of_an_attribute_and_of_a_word(quote):
    page = f'<a title="x href=no" data-href=k\n HREF = {quote}{{}}{quote}>By {{}} today</a>'.format
    extractor = learnt(page("/1", "Ann"), page("/2", "Bo"), tags="full", text="word")
    new = Page(page("/3?a&amp;b", "Cy").encode())
    spans = [value.span for value in group_values(extractor.template, new)]
    assert [new.source[slice(*span)] for span in spans] == ["/3?a&amp;b", "Cy"]


@both
@pytest.mark.parametrize(
    ("sources", "reason"),
    [
        (["<p>a</p>"], "only one page"),
        (["<p>a</p>"] * 3, "identical"),
        (["<p id=1>a</p><!-- 1 -->", "<p id=2>a</p><!-- 2 -->"], "identical but for"),
        (["<p>a</p>", "<h1>b</h1>"], "share nothing"),
        (["<p>a</p>", ""], "share nothing"),
    ],
)
def test_a_failure_says_why(learner, sources, reason):
    with pytest.raises(LearningError, match=reason):
        learnt(*sources, learner=learner)


@both
def test_learning_stops_at_its_time_limit(learner, monkeypatch):
    monkeypatch.setenv("STUDIO_MAX_LEARNING_SECONDS", "1e-9")
    with pytest.raises(LimitError, match="STUDIO_MAX_LEARNING_SECONDS"):
        learnt("<p>a</p>", "<p>b</p>", learner=learner)


def chain(mark):
    return "".join(f"<t{number}>{mark}{number}" for number in range(1500))


def ever_longer_patterns(mark):
    sizes = range(1, MAX_NESTING + 20)
    return "".join(f"{mark}{n}" + "".join(f"<t{n}x{k}>" for k in range(n)) for n in sizes)


def ever_more_optionals():
    tags = [f"<t{n}>" for n in range(MAX_NESTING + 20)]
    return ["".join([str(size), *tags[:size]]) for size in range(1, len(tags))]


def ever_deeper_separators(mark):
    tags = [f"<t{n}>" for n in range(MAX_NESTING + 20)]
    return "".join([*tags, mark, *reversed(tags)])


@pytest.mark.parametrize(
    ("learner", "sources"),
    [
        ("trinity", [chain("a"), chain("b")]),
        ("pairwise", [chain("a"), chain("b")]),
        ("trinity", [ever_longer_patterns("a"), ever_longer_patterns("b")]),
        ("trinity", [ever_deeper_separators("a"), ever_deeper_separators("b")]),
        ("trinity", ever_more_optionals()),
    ],
    ids=["suffixes", "flat suffixes", "prefixes", "separators", "optionals"],
)
def test_a_very_deep_tree_still_works(learner, sources, monkeypatch):
    monkeypatch.setenv("STUDIO_LEARNING_PAGES", "200")
    extractor = Extractor.loads(learnt(*sources, learner=learner, sizes=(1, 200)).dumps())
    text = extractor.template.normalise(Page(sources[-1].encode()))
    assert regex.fullmatch(extractor.pattern(), text, timeout=20)
    assert extractor.template.expression(dict.fromkeys(extractor.template.group_names, ("x",)))


@both
def test_a_link_gets_a_group_by_default(learner):
    page = "<h1>Shop</h1><a href='/{0}'>{0}!</a><hr>".format
    extractor = learn([page("a").encode(), page("b").encode()], learner=learner)
    assert values(extractor, page("c")) == ["/c", "c!"]


def shop_page(number):
    """Two lists, and then a long frame in which much varies."""
    frame = "".join(
        f"<p class=n{n}>Aisle {n}</p><s class=v{n}>{number}.{n}</s>" for n in range(300)
    )
    tags = "".join(f"<em>tag {number}{n}</em>" for n in range(number + 2))
    items = "".join(f"<li><b>item {number}{n}</b></li>" for n in range(number + 2))
    return f"<div>{tags}</div><ul>{items}</ul>{frame}"


@both
def test_a_saved_file_is_pruned_and_gives_the_same_records(learner):
    whole = learnt(*map(shop_page, range(3)), learner=learner)
    found = group_values(whole.template, Page(shop_page(1).encode()))
    groups = tuple({value.group: None for value in found if value.text.startswith("item")})
    whole = replace(whole, fields=(Field("item"),), labels={"item": groups})
    whole = replace(whole, row=whole.row_choices()[1].name)
    lean = Extractor.loads(whole.lean().dumps())
    assert lean.template.group_names == groups
    assert len(lean.template.nodes) < len(whole.template.nodes) / 10
    assert lean.row_choices() == whole.row_choices()
    for page in (shop_page(0), shop_page(5), shop_page(2).replace("<ul>", "<ul><li>Advert</li>")):
        assert lean.extract(page.encode()).records == whole.extract(page.encode()).records != []


def test_a_packed_template_is_checked_as_it_is_loaded():
    extractor = learnt(*map(shop_page, range(2)))
    data = json.loads(extractor.dumps())
    assert Extractor.loads(json.dumps(data)).notation() == extractor.notation()
    for damaged in (data["template"]["packed"][:-50], "é", "", 7):
        with pytest.raises(ExtractorError, match=r"template\.packed"):
            Extractor.loads(json.dumps(data | {"template": {"packed": damaged}}))
