"""Values as sites of many countries write them. A line is: locale, markup, cell. "?" is a doubt."""

import pytest

from studio.engine import ExtractorError, Field, Page, Value
from studio.engine.fields import cleanup, detect_type, typed_text
from studio.engine.page import Lens, root_of, whole
from studio.engine.papers.place import TokenPlace
from studio.engine.papers.tokens import Tokenisation, TokenStream
from tests.engine.test_fields import value_of

PRICES = """
en-US | AU $12.50 | 12.50 AUD
en-US | AU$12.50 | 12.50 AUD
en-US | A$12.50 | 12.50 AUD
en-US | C $12.50 | ?
en-US | C$12.50 | 12.50 CAD
en-US | CDN$ 12.50 | 12.50 CAD
en-US | NZ$ 9 | 9.00 NZD
en-US | HK $90 | 90.00 HKD
en-US | S$9 | 9.00 SGD
en-US | R$ 9,90 | 9.90 BRL
en-US | Mex$ 90 | 90.00 MXN
en-US | RD$90 | 90.00 RD$
en-US | $12 MXN | 12.00 MXN
en-US | $12 cad | 12.00 CAD
en-US | CLP $12 | 12.00 CLP
en-US | AUD$12 | 12.00 AUD
en-US | $AU 12 | 12.00 AUD
en-US | $12 Canadian | ?
en-US | $12 pesos | ?
en-US | $12 EUR | ?
en-US | €12 USD | ?
en-US | ALL $5 | ?
en-US | UP TO $12 | 12.00 USD
en-US | A $5 fee | ?
en-US | Now$12 | 12.00 USD
en-US | $12 each | 12.00 USD
en-US | From 12.99 | 12.99
en-US | $3.499 | 3.499 USD
en-US | 1.299 € | ?
en-US | KWD 1.250 | 1.25 KWD
en-US | USD -5 | -5.00 USD
de-CH | CHF-12.00 | -12.00 CHF
id-ID | -Rp12 | -12.00 IDR
en-US | Sale - $12 | 12.00 USD
bg-BG | 12 хил. € | 12000.00 EUR
en-CA | US $12.50 | 12.50 USD
en-CA | AS LOW AS $5 | 5.00 CAD
fr-CA | 12,50 $ US | 12.50 USD
fr-CA | 12,50 $ | 12.50 CAD
es-MX | $1,299 pesos | 1299.00 MXN
es-MX | U$S 12 | 12.00 USD
es-UY | $U 120 | 120.00 UYU
es-PE | S/ 12.50 | 12.50 PEN
en-GB | £3 / 3 pack | 3.00 GBP
en-US | 2/$5 | ?
en-GB | E£ 120 | 120.00 EGP
en-GB | £120 EGP | 120.00 EGP
en-GB | $12 | 12.00 $
en-ZA | R1,299 | ?
en-ZA | R 1 299,50 | 1299.50 ZAR
sv-SE | 129 kr | 129.00 SEK
sv-SE | 129:- | 129.00
sv-SE | 129 kr NOK | 129.00 NOK
da-DK | 129,00 kr. | 129.00 DKK
ja-JP | ¥1,200 | 1200.00 JPY
ja-JP | CN¥1,200 | 1200.00 CNY
ja-JP | 1,200円 | 1200.00 JPY
zh-CN | ￥12.50 | 12.50 CNY
ru-RU | 120 рублей | 120.00 руб
ar-EG | ١٢٫٥٠ ج.م. | 12.50 EGP
fr-FR | 12€99 | 12.99 EUR
de-DE | 1.299⁹⁹ € | 1299.99 EUR
de-DE | 1,79⁹ € | ?
de-DE | 12 €/m² | 12.00 EUR
en-US | $129[1] | 129.00 USD
en-US | $129¹ | ?
en-US | $1.2mn | 1200000.00 USD
en-US | $1.2 billion | 1200000000.00 USD
en-US | $85K | 85000.00 USD
en-US | $5m | 5000000.00 USD
en-US | $5MM | ?
en-US | $12 M | ?
en-US | $2 mil | ?
en-US | 12 EUR million | ?
en-US | 1,2 млн ₽ | ?
en-IN | ₹1.5 Cr | 15000000.00 INR
en-IN | ₹45 lakhs | 4500000.00 INR
fr-FR | 250 k€ | 250000.00 EUR
fr-FR | 1,2 M€ | 1200000.00 EUR
fr-FR | 1,2 Md€ | 1200000000.00 EUR
fr-FR | 2 billions € | 2000000000000.00 EUR
fr-FR | k€ 250 | ?
de-DE | 1,2 Mio. € | 1200000.00 EUR
de-DE | 250 Tsd. € | 250000.00 EUR
de-DE | 250 TEUR | ?
de-DE | 250 T€ | ?
sv-SE | 1,2 mkr | ?
sv-SE | 1,2 MSEK | ?
ru-RU | 1,2 млн ₽ | 1200000.00 RUB
ru-RU | 250 тыс. ₽ | 250000.00 RUB
ru-RU | 250к ₽ | ?
pl-PL | 250 tys. zł | 250000.00 PLN
pt-BR | R$ 250 mil | 250000.00 BRL
es-ES | 2 mil millones € | ?
tr-TR | 250 bin ₺ | 250000.00 TRY
id-ID | Rp 1,2 jt | 1200000.00 IDR
id-ID | Rp 12,500 | ?
vi-VN | 1,2 tỷ ₫ | 1200000000.00 VND
ja-JP | 1.2万円 | 12000.00 JPY
ja-JP | 3千万円 | ?
ko-KR | 5만원 | 50000.00 KRW
th-TH | 1.2 ล้านบาท | 1200000.00 THB
"""

NUMBERS = """
en-US | 1.5e3 | 1500
en-US | 2E-4 | 0.0002
de-DE | 1.234e3 | 1234
de-DE | 1,5 × 10³ | 1500
en-US | 3 x 10⁻² | 0.03
en-US | 1e999 | ?
en-US | 1.2 million views | 1200000
en-US | 1.2M views | ?
en-US | 5m views | ?
en-US | 4K | ?
en-US | 5 m | 5
en-US | 5mm | 5
en-US | 5 mi | 5
en-US | 5 miles | 5
en-US | 5 L | 5
en-US | 5 kg | 5
en-US | 5 min | 5
en-US | 12 bins | 12
en-US | 1,204[3] | 1204
sv-SE | 12 tn | ?
id-ID | 5 m | 5
en-ZA | 1,204 | ?
pt-BR | 1,2 mi | ?
ru-RU | 3 тысячи | 3000
zh-CN | 1.2亿 | 120000000
zh-CN | 5千克 | ?
fa-IR | ۱٬۲۰۴٫۵ | 1204.5
hi-IN | २ लाख | 200000
"""

DATES = """
- | 2024-02-01T23:30:00Z | 2024-02-01T23:30:00+00:00
- | 2024-02-01T23:30:00.250+0530 | 2024-02-01T23:30:00.250000+05:30
- | 2024-02-01 23:30 | 2024-02-01T23:30:00
- | Thu, 01 Feb 2024 23:30:00 GMT | 2024-02-01T23:30:00+00:00
- | 1 Feb 2024 23:30 GMT+2 | 2024-02-01T23:30:00+02:00
- | 1 Feb 2024 23:30 (UTC-03:30) | 2024-02-01T23:30:00-03:30
- | March 3, 2021 at 3:05 PM EDT | 2021-03-03T15:05:00-04:00
- | March 3, 2021, 12:05 a.m. | 2021-03-03T00:05:00
- | 3pm, 3 March 2021 | 2021-03-03T15:00:00
- | March 3, 2021 10:00 CST | ?
- | March 3, 2021 10:00 ET | 2021-03-03T10:00:00-05:00
en-US | July 3, 2021 10:00 ET | 2021-07-03T10:00:00-04:00
- | March 3, 2021 10:00 XYZ | ?
- | 31 April 2021 | ?
- | March 3, 2021 10:00 Eastern Time | ?
- | March 3, 2021 10:00-12:00 | ?
- | March 3, 2021 10:00 - 12:00 | ?
- | March 3, 2021 25:00 | ?
- | 10:30 - 13/02/2024 | 2024-02-13T10:30:00
en-US | March 3, 2021 10:00 CST | 2021-03-03T10:00:00-06:00
en-GB | 3 June 2021 10:00 BST | 2021-06-03T10:00:00+01:00
en-IN | 3 June 2021 10:00 IST | 2021-06-03T10:00:00+05:30
de-DE | 3. März 2021, 15.30 Uhr | 2021-03-03T15:30:00
de-DE | 03.03.2021 um 15:30 Uhr CET | 2021-03-03T15:30:00+01:00
de-DE | 3. Juli 2021, 15:30 MESZ | 2021-07-03T15:30:00+02:00
nl-NL | 4 maart 2024, 15:05 Midden-Europese standaardtijd | ?
de-DE | am 3. März 2021 | 2021-03-03
de-DE | 12:30 am 3. März 2021 | 2021-03-03T12:30:00
fr-FR | 1er février 2024 à 15h30 | 2024-02-01T15:30:00
es-MX | 3 de marzo de 2021, 3:05 p. m. | 2021-03-03T15:05:00
ru-RU | 3 марта 2021 г. в 15:30 | 2021-03-03T15:30:00
ja-JP | 2024年2月1日 午後3時05分 | 2024-02-01T15:05:00
ko-KR | 2024. 2. 1. 오후 3:05 | 2024-02-01T15:05:00
th-TH | 17/06/2559 | 2016-06-17
th-TH | 29/02/2567 | 2024-02-29
th-TH | 17/06/2016 | 2016-06-17
th-TH | ๑๗ มิถุนายน พ.ศ. ๒๕๕๙ | 2016-06-17
th-TH | 17 มิ.ย. 2559 | 2016-06-17
th-TH | 4 มี.ค. 2567 | 2024-03-04
th-TH | 17/06/59 | ?
en-GB | 17/06/2559 | ?
en-GB | 17 June 2559 | ?
- | 2559-06-17 | ?
fa-IR | ۱۴۰۲/۰۳/۱۵ | 2023-06-05
fa-IR | 1403/12/30 | 2025-03-20
fa-IR | 1402/02/31 | 2023-05-21
fa-IR | ۱۵ خرداد ۱۴۰۲ | 2023-06-05
fa-IR | 2023/06/05 | 2023-06-05
- | 1402/03/15 | ?
ar-SA | 1445/03/15 | ?
ja-JP | H28.6.17 | ?
ja-JP | 令和6年2月1日 | ?
zh-TW | 112/03/04 | ?
zh-TW | 99/03/04 | ?
ne-NP | 2080/03/15 | ?
en-GB | 14 October 1066 | 1066-10-14
"""


def cases(kind, table):
    return [(kind, *line.split(" | ")) for line in table.strip().splitlines()]


def applied(field, text, page=None, locale=None, address=None):
    value = value_of(text)
    field.apply(value, locale=locale, page=page or Page(b""), address=address)
    return value


def cell(value):
    assert (value.typed is None) == bool(value.problem)
    return "?" if value.problem else typed_text(value)


@pytest.mark.parametrize(
    ("kind", "locale", "markup", "expected"),
    [*cases("price", PRICES), *cases("number", NUMBERS), *cases("date", DATES)],
)
def test_a_value_is_right_or_doubted(kind, locale, markup, expected):
    assert cell(applied(Field("x", kind), markup, locale=locale.strip("-") or None)) == expected


IN_ELEMENTS = """
price | $12<sup>99</sup> | 12.99 USD
price | <sup>$</sup>1,299<sup>99</sup> | 1299.99 USD
price | Now  $12 <sup><b>99</b></sup> each | 12.99 USD
price | $12.<sup>99</sup> | 12.99 USD
price | $12<sup>.99</sup> | 12.99 USD
price | 1.299<sup>99</sup> € | 1299.99 EUR
price | 12<sup>€99</sup> | 12.99 EUR
price | 12 €<sup>99</sup> | 12.99 EUR
price | <i>$</i><i>12</i><small>99</small> | 12.99 USD
price | <i>12<i>.</i></i><i>99</i> | 12.99
price | <i>$</i><i>1299</i> | 1299.00 USD
price | $12<!-- -->99 | 1299.00 USD
price | $129<sup>*</sup> | 129.00 USD
price | $129<sup>[12]</sup> | 129.00 USD
price | <i>$1</i><i>2</i><i>99</i> | ?
price | $1<i>299</i> | ?
price | $129<sup>1</sup> | ?
price | $129<sup>b</sup> | ?
price | $129<sup><a href=#note>12</a></sup> | ?
price | $12.99<sup>12</sup> | ?
price | $3.49<sup>9</sup> | ?
price | <sup>1</sup>29 | ?
price | 1200<sup>12</sup> JPY | ?
number | 1,204<sup>3</sup> | ?
number | 12<sup>99</sup> | ?
number | 1.5 × 10<sup>-3</sup> | 0.0015
number | 85 m<sup>2</sup> | 85
number | 3<sup>rd</sup> | 3
date | 3<sup>rd</sup> March 2021 | 2021-03-03
date | 3/4/20<sup>21</sup> | ?
date | <i>3/4/2021</i><i>10:30</i> | 2021-03-04T10:30:00
"""


@pytest.mark.parametrize("line", IN_ELEMENTS.strip().splitlines())
def test_digits_in_an_element_of_their_own_do_not_join_the_number(line):
    kind, markup, expected = line.split(" | ")
    page, values = Page(f"<p>{markup}".encode()), [value_of(markup, is_markup=True)]
    for options in ({}, {"text": "word", "formatting_as_text": True}):
        stream = TokenStream(page, Tokenisation(**options))
        place = TokenPlace(stream, 1, len(stream.tokens))
        values.append(Value(stream.value(place.start, place.end), "A", 1, place))
    for value in values:
        Field("x", kind).apply(value, locale="en-US", page=page)
    assert [cell(value) for value in values] == [expected] * 3


@pytest.mark.parametrize(("pattern", "expected"), [(r"now (.*)", "12.99 $"), (r"\$15", "15.00 $")])
def test_clean_up_keeps_what_is_raised_in_the_part_that_it_keeps(pattern, expected):
    value = value_of("Was $15<sup>1</sup>, now $12<sup>99</sup>", is_markup=True)
    Field("x", "price", pattern).apply(value, locale=None, page=Page(b""))
    assert cell(value) == expected


def test_a_link_loses_its_line_breaks_and_keeps_its_spaces():
    page = Page(b"<a href=' /a\n\tb  c '>", url="https://a.example/")
    place = whole(page, root_of(page).find(page.document.select_one("a")), Lens("href"))
    Field("x", "url").apply(value := Value(place.text, "A", 1, place), locale=None, page=page)
    assert value.typed == "https://a.example/ab%20%20c"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (r"..\img\a.jpg", "https://a.example/img/a.jpg"),
        (r"\\cdn.example\a", "https://cdn.example/a"),
        ("https:z", "https://a.example/x/z"),
        ("http:b.example", "http://b.example/"),
        ("///b.example/z", "https://b.example/z"),
        ("?", "https://a.example/x/y?"),
        ("a//b/%2e%2e/c", "https://a.example/x/a//c"),
        ("HTTPS://Bücher.example:443/é?é", "https://xn--bcher-kva.example/%C3%A9?%C3%A9"),
        ("price list.pdf", "https://a.example/x/price%20list.pdf"),
        ("/media/user_files/a.jpg", "https://a.example/media/user_files/a.jpg"),
        ("./Shop_files/a.jpg", "?"),
        ("Mein%20Laden-Dateien/a.jpg", "?"),
        ("Sklep_pliki/a.jpg", "?"),
        ("blob:https://a.example/1", "?"),
    ],
)
def test_a_link_resolves_as_in_a_browser(link, expected):
    page = Page(b"<meta charset=utf-8>", "y.html", url="https://a.example/x/y")
    assert cell(applied(Field("x", "url"), link, page)) == expected


def test_a_query_is_written_in_the_pages_encoding():
    page = Page(b"<meta charset=windows-1251>", url="https://a.example/")
    assert applied(Field("x", "url"), "я?я#я", page).typed == "https://a.example/%D1%8F?%FF#%D1%8F"


def test_a_crawled_page_may_link_into_a_folder_of_any_name():
    page = Page(b"", "https://a.example/", url="https://a.example/")
    value = applied(Field("x", "url"), "index_files/a.png", page)
    assert value.typed == "https://a.example/index_files/a.png"


@pytest.mark.parametrize("base", ["", "<base href='javascript:'>", "<base href='http://['>"])
def test_the_users_address_beats_the_canonical_link(base):
    page = Page(f"{base}<link rel=canonical href=https://old.example/a/>".encode())
    value = applied(Field("x", "url"), "p", page, address="https://new.example/b/")
    assert value.typed == "https://new.example/b/p"


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["AU $12.50", "12,00 zł", "₫120.000", "$12 MXN", "SEK 120"], "price"),
        (["2024-02-01T10:00:00Z", "2024-02-01 10:00"], "date"),
        (["/month", "/year"], "text"),
        (["SKU 120", "SKU 121"], "text"),
        (["1.2.3", "10.4.1"], "text"),
        (["555.123.4567", "555 123 4567"], "text"),
        (["+4420794609", "+4420794610"], "text"),
        (["192.168.100.200"], "text"),
        (["45/13/2024", "99/99/2024"], "text"),
    ],
)
def test_only_a_type_that_fits_is_detected(texts, kind):
    assert detect_type(texts) == kind


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"[A-Z]{2}\d{2} \d{4} \d{4} \d{4} \d{4} \d{4} \d{2}", "DE89 3704 0044 0532 0130 0000 12"),
        (r"[A-Z]{2}\d{2}(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?", "DE89 3704 0044 0532 0130 00"),
        (r"97[89]\d{10}|\d{9}[\dX]|\d{3}-\d{1,5}-\d{2,7}-\d{2,7}-\d|\d{13}", "9780141439587"),
        (
            r"[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}",
            "0" * 8 + "-0000" * 4 + "0" * 8,
        ),
        (r"(?i)(?V1)[[a-z]--[aeiou]]{40}|(?:\p{Lu}{2}){2}", "ABCD"),
    ],
)
def test_an_ordinary_pattern_is_taken(pattern, text):
    assert applied(Field("x", cleanup=pattern), f"№ {text}.").text == text


@pytest.mark.parametrize(
    "pattern", [r"(a{999}[(]){999}", r"(a{999}(?#()){999}", r"(?=(?>a{999}|b){999})", "a{99999}"]
)
def test_nested_repeats_are_refused_however_they_are_written(pattern):
    with pytest.raises(ExtractorError, match="too many repeats"):
        Field("x", cleanup=pattern)


def test_a_slow_pattern_has_one_reserve_for_a_page_and_spares_its_quick_values(monkeypatch):
    field, page, granted = Field("x", cleanup="(a|aa)+$"), Page(b""), []
    compiled = cleanup.compile_cleanup(field.cleanup)

    class Watched:
        def search(self, text, timeout, **options):
            granted.append(timeout)
            return compiled.search(text, timeout=timeout, **options)

    monkeypatch.setattr(Field, "_pattern", Watched())
    values = [applied(field, text, page) for text in ["a" * 60 + "!", "ba"] * 100]
    assert [value.problem for value in values] == ["the clean-up pattern took too long", ""] * 100
    assert sum(timeout > cleanup.SECONDS_A_PAGE / 4 for timeout in granted) <= 3
