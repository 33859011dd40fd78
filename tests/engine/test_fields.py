import pickle

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from studio.engine import ExtractorError, Field, Page, Value
from studio.engine.fields import FieldType, detect_type, typed_text
from studio.engine.fields.locales import Locale
from studio.engine.fields.numbers import FOREIGN_MULTIPLIERS
from studio.engine.page import escape, root_of, whole

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def value_of(text, is_markup=False):
    page = Page(f"<p>{text if is_markup else escape(text)}".encode())
    place = whole(page, root_of(page).find(page.document.select_one("p")))
    return Value(place.text if is_markup else text, "A", 1.0, place)


def applied(kind, text, locale=None, page=None, cleanup=""):
    value = value_of(text)
    Field("x", kind, cleanup).apply(value, locale=locale, page=page or Page(b""))
    return value


@pytest.mark.parametrize(
    ("kind", "text", "locale", "shown"),
    [
        ("number", "1,204 reviews", "en-US", "1204"),
        ("number", "1.234", "de_DE", "1234"),
        ("number", "1.234", "en_GB", "1.234"),
        ("number", "1.234,5", None, "1234.5"),
        ("number", "1,234,567", None, "1234567"),
        ("number", "12,34,567", None, "1234567"),
        ("number", "1\u202f234,56", None, "1234.56"),
        ("number", "1'234.50", None, "1234.5"),
        ("number", "0.125", None, "0.125"),
        ("number", ".5", None, "0.5"),
        ("number", "No.5", None, "5"),
        ("number", "−3,5 °C", None, "-3.5"),
        ("number", "A-4", None, "4"),
        ("number", "85 m²", None, "85"),
        ("number", "１２", None, "12"),
        ("number", "0.00001", None, "0.00001"),
        ("price", "£51.77", None, "51.77 GBP"),
        ("price", "$12.5", None, "12.50 $"),
        ("price", "$12.5", "en_CA", "12.50 CAD"),
        ("price", "-$3", "en_US", "-3.00 USD"),
        ("price", "1.299,00 €", None, "1299.00 EUR"),
        ("price", "12,- €", None, "12.00 EUR"),
        ("price", "CHF 1'200", None, "1200.00 CHF"),
        ("price", "价格：252.13元", None, "252.13 元"),
        ("price", "19.99", None, "19.99"),
        ("date", "01/02/2024", "en_GB", "2024-02-01"),
        ("date", "01/02/2024", "en_US", "2024-01-02"),
        ("date", "13/02/2024", None, "2024-02-13"),
        ("date", "02/02/2024", None, "2024-02-02"),
        ("date", "Stand: 1.2.24", "de_AT", "2024-02-01"),
        ("date", "2024-02-01T23:30:00-08:00", "de", "2024-02-01T23:30:00-08:00"),
        ("date", "2024/2/1", "en_US", "2024-02-01"),
        ("date", "2024年2月1日", None, "2024-02-01"),
        ("date", "Released: March 3rd, 2021", None, "2021-03-03"),
        ("date", "Thu, 1 Feb 2024 10:00", None, "2024-02-01T10:00:00"),
        ("date", "3. März 2021", "de_DE", "2021-03-03"),
        ("date", "Posted on Mar. 3, 2021 (USA)", None, "2021-03-03"),
        ("date", "03-Mar-2021 10:30:00 +0100", None, "2021-03-03T10:30:00+01:00"),
        ("date", "3 de marzo de 2021", "es_MX", "2021-03-03"),
        ("date", "1 février 2024", None, "2024-02-01"),
        ("url", "https://a.example/b c", None, "https://a.example/b%20c"),
        ("url", "mailto:a@b.example", None, "mailto:a@b.example"),
    ],
)
def test_a_value_is_typed_and_keeps_its_text(kind, text, locale, shown):
    value = applied(kind, text, locale)
    assert (value.problem, typed_text(value), value.text) == ("", shown, text)


@pytest.mark.parametrize(
    ("kind", "text", "locale", "problem"),
    [
        ("number", "1.234", None, "ambiguous"),
        ("number", "1,234", None, "ambiguous"),
        ("number", "4.5 out of 5", None, "more than one"),
        ("number", "1½", None, "more than one"),
        ("number", "10⁶", None, "more than one"),
        ("number", "1.2.3", None, "well-formed"),
        ("number", "1.2k", None, "multiply"),
        ("number", "0.12345678901234567890123", None, "too many digits"),
        ("number", "9" * 5000, None, "well-formed"),
        ("number", "none", None, "not a number"),
        ("price", "$1,299", None, "ambiguous"),
        ("price", "$3 M", None, "multiply"),
        ("price", "$10 - $20", None, "more than one"),
        ("price", "($5.00)", None, "ambiguous"),
        ("price", "Free", None, "not a number"),
        ("date", "01/02/2024", None, "ambiguous"),
        ("date", "13/02/2024", "en_US", "as en_US writes"),
        ("date", "31/02/2024", None, "not a date"),
        ("date", "March 2021", None, "not a date"),
        ("date", "March 3", None, "not a date"),
        ("date", "3 - 5 March 2021", None, "more than one"),
        ("date", "Mon 01 02 2024", None, "not a date"),
        ("date", "Week 5 2021", None, "not a date"),
        ("date", "10.1.2.2020", "de", "more than one"),
        ("price", "99¢", None, "main unit"),
        ("price", "20% off", None, "main unit"),
        ("url", "www.a.example/b", None, "ambiguous"),
        ("date", "yesterday", None, "not a date"),
        ("date", "1/2/2024 - 3/2/2024", "en_GB", "more than one"),
        ("url", "/a", None, "address is not known"),
        ("url", "javascript:void(0)", None, "not a web address"),
        ("url", "http://[", None, "not a URL"),
    ],
)
def test_a_doubtful_value_is_flagged_and_kept(kind, text, locale, problem):
    value = applied(kind, text, locale)
    assert problem in value.problem
    assert (value.typed, value.text) == (None, text)


@SEEDED
@given(
    st.decimals(-(10**9), 10**9, places=3),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "en_IN", "pt_BR", "sv_SE"]),
)
def test_a_formatted_number_reads_back_and_is_never_misread_without_its_locale(number, locale):
    text = format_decimal(number, locale=locale)
    assert applied("number", text, locale).typed == float(number)
    assert applied("number", text).typed in (float(number), None)


@SEEDED
@given(
    st.sampled_from(["number", "price", "date", "url"]), st.text("0123456789.,-/: €[a", max_size=14)
)
def test_any_text_is_typed_or_flagged(kind, text):
    value = applied(kind, text)
    assert (value.typed is None) == bool(value.problem)


@pytest.mark.parametrize(
    ("head", "url", "absolute"),
    [
        ("", "https://a.example/x/y", "https://a.example/x/p?q=1"),
        ('<base href="/z/">', "https://a.example/x/y", "https://a.example/z/p?q=1"),
        ('<base href="https://b.example/">', None, "https://b.example/p?q=1"),
        ('<link rel=Canonical href="https://c.example/d/e">', None, "https://c.example/d/p?q=1"),
        ('<link rel=canonical href="//c.example/">', "http://a.example/", "http://a.example/p?q=1"),
    ],
)
def test_a_url_is_made_absolute(head, url, absolute):
    assert applied("url", "p?q=1", page=Page(head.encode(), url=url)).typed == absolute


def test_clean_up_comes_before_the_type_and_keeps_the_raw_text():
    value = applied("number", "4.5 out of 5", cleanup=r"(\S+) out of")
    assert (value.text, value.raw, value.typed) == ("4.5", "4.5 out of 5", 4.5)


def test_a_time_out_is_not_taken_for_no_match():
    assert "does not match" in applied("text", "abc", cleanup=r"\d").problem
    runaway = applied("text", "a" * 60 + "!", cleanup="(a|aa)+$")
    assert "took too long" in runaway.problem
    assert runaway.text == "a" * 60 + "!"


@pytest.mark.parametrize(
    "pattern",
    ["(", "a" * 501, "(?:a{1000}){1000}", "(?x)(a{1 000}){1 000}", "(" * 30 + "a" + ")+" * 30],
)
def test_a_broken_or_huge_pattern_is_refused(pattern):
    with pytest.raises(ExtractorError, match="clean-up pattern"):
        Field("x", cleanup=pattern)


@pytest.mark.parametrize("name", ["", " ", "page", "Page", "_status", "a\nb", "x" * 101])
def test_a_bad_name_is_refused(name):
    with pytest.raises(ExtractorError):
        Field(name)


def test_a_field_survives_json():
    field = Field("prix €", FieldType.PRICE, r"\d+", required=True)
    assert Field.from_dict(field.to_dict()) == field


@pytest.mark.parametrize("data", [None, {}, {"name": 1}, {"name": "a", "type": ["x"]}])
def test_a_broken_field_is_refused(data):
    with pytest.raises(ExtractorError):
        Field.from_dict(data)


def test_the_foreign_multipliers_are_those_of_the_cldr():
    names = "de fr es it pt nl ru uk pl cs tr sv da fi hu ro el id vi th ja zh zh_Hant ko hi ar fa"
    words = {word for name in names.split() for word in Locale(name).multipliers}
    assert {word for word in words if " " not in word} <= set(FOREIGN_MULTIPLIERS)


def test_a_field_that_has_read_values_can_be_pickled():
    field, page = Field("price", FieldType.PRICE), Page(b"<p>$5.00</p>")
    field.apply(Value("$5.00", "", 1, whole(page, root_of(page))), locale=None, page=page)
    assert pickle.loads(pickle.dumps(field)) == field


def test_an_unknown_locale_is_refused():
    with pytest.raises(ExtractorError, match="not a known locale"):
        Locale("xx-YY")


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["$1.50", "12,00 €"], "price"),
        (["12", "1,204", "4.5"], "number"),
        (["2024-02-01", "3 March 2021", "Feb 1, 2024"], "date"),
        (["/a/b", "https://a.example/", "cover.jpg"], "url"),
        (["9780141439587", "0141439580"], "text"),
        (["Emma", "1984"], "text"),
        ([], "text"),
    ],
)
def test_a_type_is_detected(texts, kind):
    assert detect_type(texts) == kind


@pytest.mark.parametrize("text", ["Kitty MP3 Speaker", "Oak 10 Watt Speakers with a Dock"])
def test_a_name_with_a_digit_is_no_number(text):
    value = value_of(text)
    Field("x", FieldType.NUMBER).apply(value, locale=None, page=Page(b""))
    assert (value.typed, value.text, bool(value.problem)) == (None, text, True)


STOCK = {"En stock": "InStock", "Plus que * en stock": "InStock", "Épuisé": "OutOfStock"}


@pytest.mark.parametrize(
    ("settings", "text", "shown"),
    [
        ({"value_map": STOCK}, "EN  STOCK", "InStock"),
        ({"value_map": STOCK}, "Plus que 3 en stock", "InStock"),
        ({"value_map": STOCK}, "outofstock", "OutOfStock"),
        ({"value_map": STOCK}, "Bientôt en stock", None),
        ({"value_map": STOCK, "cleanup": "État : (.*)"}, "État : épuisé", "OutOfStock"),
        ({"value_map": {"*": "", "VW": "Volkswagen"}}, "vw", "Volkswagen"),
        ({"value_map": {"*": "", "VW": "Volkswagen"}}, "Audi", "Audi"),
        ({"value_map": {r"\*\*": "2"}, "type": "number"}, "**", "2"),
        ({"value_map": {r"\*\*": "2"}, "type": "number"}, "***", None),
        ({"value_map": {"ab*ba": "x"}}, "aba", None),
        ({"value_map": {"Free": "0"}, "type": "price", "currency": "EUR"}, "free", "0.00 EUR"),
        ({"value_map": {"Free": "0"}, "type": "price"}, "£4", "4.00 GBP"),
        ({"type": "price", "currency": "CAD"}, "$12", "12.00 CAD"),
        ({"type": "price", "currency": "CAD"}, "US$12", "12.00 USD"),
        ({"type": "price", "currency": "EUR"}, "£12", "12.00 GBP"),
        ({"type": "price", "currency": "EUR"}, "$12", "12.00 USD"),
        ({"type": "price", "currency": "SEK"}, "12 kr", "12.00 SEK"),
        ({"type": "number", "locale": "de-DE"}, "1.234", "1234"),
    ],
)
def test_a_fields_own_map_currency_and_locale_make_its_typed_value(settings, text, shown):
    field, value = Field("x", **settings), value_of(text)
    assert Field.from_dict(field.to_dict()) == field
    field.apply(value, locale="en-US", page=Page(b""))
    assert (None if value.problem else typed_text(value)) == shown


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"currency": "euro"}, "not a currency's code"),
        ({"locale": "nowhere"}, "not a known locale"),
        ({"value_map": {"a": "x", "A": "y"}}, "two entries"),
        ({"value_map": {" ": "x"}}, "1 to 500 characters"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(settings, message):
    with pytest.raises(ExtractorError, match=message):
        Field("x", **settings)
