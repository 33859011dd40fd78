"""A shop whose design can be changed while its books stay the same."""

from studio.engine import Annotation, Page, learn
from tests.engine.sites.data import Data
from tests.engine.sites.site import each, framed, record

DETAIL = (
    '<h1>{title}</h1><p class="by">by <a href="/people">{author}</a></p>'
    '<div class="price">{price}</div><table class="facts">'
    "<tr><th>Printed in</th><td>{town}</td></tr><tr><th>Published</th><td>{date}</td></tr>"
    '<tr><th>Order code</th><td>{code}</td></tr></table><ul class="tags">{tags}</ul>'
)
REDESIGN = (
    '<article class="product"><header><h2>{title}</h2><span class="cost">{price}</span></header>'
    '<div class="who">by <b>{author}</b></div><dl><dt>Order code</dt><dd>{code}</dd>'
    "<dt>Published</dt><dd>{date}</dd><dt>Printed in</dt><dd>{town}</dd></dl>"
    '<ol class="topics">{tags}</ol></article>'
)
ITEM = (
    '<li class="book"><h3>{title}</h3><span>{author}</span><span>{town}</span>'
    '<span class="price">{price}</span></li>'
)
FIELDS = ("title", "author", "price", "town", "date", "code", "tags")
ITEM_FIELDS = ("title", "author", "town", "price")


def _book(d):
    return {
        "title": d.title(),
        "author": d.person(),
        "price": d.price(),
        "town": d.town(),
        "date": d.date(),
        "code": d.code(),
        "tags": d.words(d.deal("tags", (2, 3, 4))),
    }


def details(seed, count, design=DETAIL, frame=framed):
    """(page, true records) for each book. A field that the design leaves out is not in them."""
    d, made = Data(seed), []
    for number in range(count):
        book = _book(d)
        body = design.format(**{**book, "tags": each(book["tags"], "<li>{}</li>")})
        shown = record(**{name: book[name] for name in FIELDS if f"{{{name}}}" in design})
        made.append((Page(frame(body).encode(), f"{seed}-{number}.html"), [shown]))
    return made


def shelves(seed, count, design=ITEM, around='<ul class="shelf">{}</ul>', sizes=(8, 9, 10)):
    d, made = Data(seed), []
    for number in range(count):
        books = [_book(d) for _ in d.some(counts=sizes)]
        body = around.format("".join(design.format(**book) for book in books))
        shown = [name for name in ITEM_FIELDS if f"{{{name}}}" in design]
        records = [record(**{name: book[name] for name in shown}) for book in books]
        made.append((Page(framed(body).encode(), f"{seed}-{number}.html"), records))
    return made


def swapped(design, one, other):
    one, other = f"{{{one}}}", f"{{{other}}}"
    return other.join(part.replace(other, one) for part in design.split(one))


def pages_of(made):
    return [page for page, _ in made]


def published(made, learner="nested"):
    """An extractor that was labelled on the first pages, with a baseline from all."""
    fields = tuple(made[0][1][0])
    annotated = [(page, Annotation(page.name, records, fields)) for page, records in made[:5]]
    learnt = learn(pages_of(made[:5]), learner=learner, annotations=annotated)
    return learnt.with_baseline(pages_of(made))
