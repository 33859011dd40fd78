import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest
import regex

from studio.engine import Annotation, Extractor, ExtractorError, Field, Page, learn
from studio.engine.drift import compare
from studio.engine.evidence.learning import LEARNERS
from studio.engine.rules import group_values
from studio.engine.survey import survey

ODD_VALUES = [
    *(None, True, False, -1, 0, 1, 2, 7, 10**30, 10**400, 0.5, float("nan"), float("inf")),
    *("", " ", "A", "B", "R1", "page", "*", "(", "\0", "\ud800", "a\nb", "x" * 500),
    *([], [[]], [""], [0], [None], ["A", "A"], {}, [{}], {"name": "A"}),
]


def shelf(first, count):
    books = [
        {"title": [f"Tale {chr(0xE0 + n)}"], "price": [f"{n},50 €"]}
        for n in range(first, first + count)
    ]
    items = "".join(
        f'<li><a href="/{book["price"][0][0]}">{book["title"][0]}</a><b>{book["price"][0]}</b></li>'
        for book in books
    )
    source = (
        f'<meta charset="utf-8"><div class="top">Corner Books</div><h1>Shelf {first}</h1>'
        f'<ul>{items}</ul>{"<i>Sale</i>" * (count % 2)}<p class="foot">Open daily</p>'
    )
    return Page(source.encode()), Annotation("", books, ("title", "price"))


KNOWN = [shelf(1, 2), shelf(3, 3), shelf(6, 1)]
NEW_PAGE = shelf(7, 2)[0]


@pytest.fixture(scope="module", params=LEARNERS)
def extractor(request):
    learnt = learn([page for page, _ in KNOWN], learner=request.param, annotations=KNOWN)
    fields = Field("title", cleanup=r"Tale (.*)"), Field("price", "price", required=True)
    edited = replace(learnt, fields=fields, locale="de-DE", version=3, layouts=(learnt.layout,))
    return edited.with_baseline(page for page, _ in KNOWN)


def test_a_saved_extractor_is_the_same_extractor(extractor, tmp_path):
    extractor.save(tmp_path / "shop.json")
    loaded = Extractor.load(tmp_path / "shop.json")
    lean = extractor.lean()
    assert loaded.dumps() == lean.dumps()
    assert (loaded.fields, loaded.locale, loaded.version) == (extractor.fields, "de-DE", 3)
    assert (loaded.notation(), loaded.pattern()) == (lean.notation(), lean.pattern())
    before, after = extractor.extract(NEW_PAGE), loaded.extract(NEW_PAGE)
    assert (after.records, after.typed) == (before.records, before.typed)
    assert after.typed[0]["price"][0] == {"amount": 7.5, "currency": "EUR"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_lay_the_file_out_anew(extractor, encoding):
    text = json.dumps(json.loads(extractor.dumps()), indent=2, sort_keys=True, ensure_ascii=False)
    assert Extractor.loads(text.replace("\n", "\r\n").encode(encoding)).dumps() == extractor.dumps()


@pytest.mark.parametrize("text", [b"", b"<html>", b"[]", b"{}", b"\xff\xfe\xff", b"[" * 100_000])
def test_another_kind_of_file_is_named_as_such(text):
    with pytest.raises(ExtractorError, match="not an extractor file"):
        Extractor.loads(text)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 3}, "format version 3"),
        ({"labels": {"title": ["ZZZ"]}}, "no group 'ZZZ'"),
        ({"labels": {"colour": []}}, "no field 'colour'"),
        ({"row": "R99"}, "no repetition 'R99'"),
        ({"version": "3"}, "version: Expected `int`, got `str`"),
        ({"template": {"learner": "other"}}, "learner cannot be 'other'"),
        ({"locale": "nowhere"}, "nowhere"),
        ({"fields": [{"name": "title", "requierd": True}]}, "unknown key 'requierd'"),
        ({"lables": {}}, "unknown key 'lables'"),
    ],
)
def test_a_wrong_part_is_named(extractor, change, message):
    with pytest.raises(ExtractorError, match=message):
        Extractor.loads(json.dumps(json.loads(extractor.dumps()) | change))


def places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def damage(data, rng):
    holder, key = rng.choice(list(places(data)))
    other, other_key = rng.choice(list(places(data)))
    match rng.randrange(6):
        case 0:
            del holder[key]
        case 1:
            holder[key] = json.loads(json.dumps(other[other_key]))
        case 2 if isinstance(holder, list):
            holder.insert(rng.randrange(len(holder)), json.loads(json.dumps(holder[key])))
        case 2 if isinstance(other, dict):
            other[key] = json.loads(json.dumps(holder[key]))
        case 3 if type(holder[key]) is int:
            holder[key] += rng.choice([-2, -1, 1, 2])
        case _:
            holder[key] = json.loads(json.dumps(rng.choice(ODD_VALUES)))


def is_refused(text):
    """A damaged file is either refused, or is an extractor that can be put to every use."""
    with suppress(ExtractorError):
        loaded = Extractor.loads(text)
        use(loaded)
        return False
    return True


def use(loaded):
    try:
        extraction = loaded.extract(NEW_PAGE)
        for value in (value for row in extraction.rows for cell in row.values() for value in cell):
            assert 0 <= value.confidence <= 1
            assert 0 <= value.span.start <= value.span.end <= len(NEW_PAGE.source)
        for simplified in (False, True):
            loaded.notation(simplified).encode()
        regex.compile(loaded.pattern())
        loaded.row_choices()
        if loaded.baseline:
            compare(loaded.baseline, loaded.profile([NEW_PAGE]))
        loaded.template.outline()
        survey(loaded.template, [NEW_PAGE])
        assert Extractor.loads(loaded.dumps()).dumps() == loaded.dumps()
    except ExtractorError as error:
        pytest.fail(f"Refused only after loading: {error}")


def test_a_damaged_structure_is_refused_or_harmless(extractor):
    refused = 0
    for seed in range(500):
        rng, data = random.Random(seed), json.loads(extractor.dumps())
        for _ in range(rng.choice([1, 1, 2, 3])):
            damage(data, rng)
        refused += is_refused(json.dumps(data))
    assert 100 < refused < 500


def test_damaged_bytes_are_refused_or_harmless(extractor):
    whole = extractor.dumps().encode().rstrip()
    for seed in range(200):
        rng = random.Random(seed)
        cut = rng.randrange(len(whole))
        assert is_refused(whole[:cut])
        is_refused(whole[:cut] + rng.randbytes(rng.randint(0, 2)) + whole[cut + 1 :])


def test_a_file_keeps_only_the_groups_that_feed_a_field(tmp_path):
    whole = learn([page for page, _ in KNOWN])
    price = next(v.group for v in group_values(whole.template, NEW_PAGE) if v.text == "8,50 €")
    labelled = replace(whole, fields=(Field("price"),), labels={"price": (price,)})
    labelled.save(tmp_path / "shop.json")
    loaded = Extractor.load(tmp_path / "shop.json")
    assert loaded.template.group_names == (price,) != whole.template.group_names
    assert loaded.extract(NEW_PAGE).records == [{"price": ["7,50 €"]}, {"price": ["8,50 €"]}]


def test_five_fields_with_a_baseline_of_many_long_lists_stay_small():
    names = ("h2", "b", "i", "em", "u")

    def listing(number):
        records = [
            {tag: [f"A rather long {tag} about item {n} of list {number}"] for tag in names}
            for n in range(8)
        ]
        cells = ("".join(f"<{tag}>{text}</{tag}>" for tag, [text] in r.items()) for r in records)
        source = f"<h1>List {number}</h1><ul><li>{'<li>'.join(cells)}</ul>"
        return Page(source.encode(), str(number)), Annotation("", records, names)

    known = [listing(number) for number in range(60)]
    pages = [page for page, _ in known]
    learnt = learn(pages[:3], annotations=known[:3]).with_baseline(pages)
    assert learnt.baseline.matched == 60
    assert len(learnt.lean().dumps()) < 30_000
