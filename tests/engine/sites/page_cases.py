"""Cases about the pages that there are to learn from, and pages that hold no records."""

from tests.engine.sites.record_cases import product
from tests.engine.sites.site import Sample, case, detail, framed, listing, record, when

SERVER_ERROR = "<html><head><title>502</title></head><body><h1>Bad gateway</h1><hr></body></html>"


def _book(d):
    name, author, price = d.title(), d.person(), d.price()
    body = (
        f'<h1>{name}</h1><p class="by">by <a href="{d.url()}">{author}</a></p>'
        f"<table><tr><th>Price</th><td>{price}</td></tr>"
        f"<tr><th>Pages</th><td>{d.number()}</td></tr></table>"
    )
    return detail(body, record(name=name, author=author, price=price))


def _results(d, count):
    return listing((product(d) for _ in range(count)), '<h1>Results</h1><ul class="found">{}</ul>')


def _stray(html):
    return Sample(html, [], stray=True)


def _not_found():
    return _stray(framed('<h1>Nothing here</h1><p>Go back to <a href="/">the start</a>.</p>'))


def _other_template(d):
    posts = "".join(f"<article><h2>{d.title()}</h2><p>{d.sentence()}</p></article>" for _ in "abc")
    return _stray(f"<title>Diary</title><header><h1>{d.title()}</h1></header><main>{posts}</main>")


@case
def error_pages(d):
    """An error page has the site's frame, and a heading and a link where the fields would be."""
    return {5: _not_found(), 6: _stray(SERVER_ERROR)}.get(d.page) or _book(d)


@case(learning=8)
def strays_among_detail_pages(d):
    """Three of eight learning pages are errors or of another template, the first among them."""
    strays = {0: _not_found(), 3: _stray(SERVER_ERROR), 6: _other_template(d)}
    return strays.get(d.page % 8) or _book(d)


@case(learning=8)
def many_error_pages(d):
    """Three of eight learning pages are errors in the site's frame."""
    return _not_found() if d.page % 8 in (0, 3, 6) else _book(d)


@case(learning=6)
def strays_among_list_pages(d):
    """A server error and another template with a list of its own are among the learning pages."""
    strays = {1: _other_template(d), 4: _stray(SERVER_ERROR)}
    return strays.get(d.page % 6) or _results(d, len(d.some()))


@case(learning=2)
def two_detail_pages(d):
    """Two pages are all there is to learn from."""
    return _book(d)


@case(learning=2)
def two_pages_with_a_common_word(d):
    """The only two titles begin with the same word, which is still part of the value."""
    name, price = ("" if d.fresh else "The ") + d.title(), d.price()
    return detail(f"<h1>{name}</h1><p>{price}</p>", record(name=name, price=price))


@case(learning=1)
def single_list_page(d):
    """One list page is all there is to learn from, and its heading changes on later pages."""

    def item():
        name, price, maker = d.title(), d.price(), d.often("maker") and d.person()
        markup = f"<li><h3>{name}</h3>{when(maker, '<p>Made by {}</p>')}<b>{price}</b></li>"
        return markup, record(name=name, maker=maker, price=price)

    heading = d.title()
    return listing(
        (item() for _ in range(6 - d.page)), f"<h1>{heading}</h1><ol>{{}}</ol>", title=heading
    )


@case
def empty_result_page_seen(d):
    """A notice takes the list's place when there are no results, also while learning."""
    if d.page % 4 == 2:
        return Sample(framed(f'<h1>Results</h1><p class="none">No match for {d.word()}.</p>'), [])
    return _results(d, len(d.some()))


@case
def empty_result_page_unseen(d):
    """The list is empty for the first time on a fresh page."""
    return _results(d, 0 if d.page == 5 else len(d.some()))


@case
def notice_inside_an_empty_table(d):
    """An empty table has one row that says so, and that row is no record."""

    def item():
        name, town = d.person(), d.town()
        return f"<tr><td>{name}</td><td>{town}</td></tr>", record(name=name, town=town)

    notice = [('<tr><td colspan="2">Nobody was found</td></tr>', None)]
    items = notice if d.page % 4 == 1 else [item() for _ in d.some()]
    return listing(items, "<table><tr><th>Name</th><th>Town</th></tr>{}</table>")


@case
def one_result_pages(d):
    """All learning pages but one have a single result."""
    return _results(d, 4 if d.page % 4 == 3 else 1)


@case
def minified_later(d):
    """Fresh pages have lost the white space between their tags and the quotes of their classes."""
    sample = _results(d, len(d.some()))
    if d.fresh:
        html = sample.html.replace("\n", "").replace("> <", "><")
        sample.html = html.replace('class="item"', "class=item")
    return sample
