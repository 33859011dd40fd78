"""A small imaginary bookshop, for trying the studio without pages of one's own."""

import csv
from collections import defaultdict
from html import escape
from importlib.resources import files
from string import Template

from studio.engine import Annotation

FIELDS = ("title", "author", "year", "price")
COVER_HUES = (12, 205, 150, 42, 275, 335, 180)

Book = dict[str, str]


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _shelves() -> dict[str, list[Book]]:
    shelves: dict[str, list[Book]] = defaultdict(list)
    for book in csv.DictReader(_read("books.csv").splitlines()):
        shelves[book["shelf"]].append(book)
    return shelves


def _file_name(shelf: str) -> str:
    return shelf.lower().replace(" ", "-") + ".html"


def _render(shelf: str, books: list[Book], first_cover: int) -> bytes:
    card = Template(_read("book.html"))
    cards = "".join(
        card.substitute(
            {name: escape(book[name]) for name in FIELDS},
            hue=COVER_HUES[position % len(COVER_HUES)],
        )
        for position, book in enumerate(books, first_cover)
    )
    return Template(_read("shelf.html")).substitute(shelf=escape(shelf), books=cards).encode()


def sample_pages() -> list[tuple[str, bytes]]:
    """Each page's file name and bytes: one page for each of the shop's shelves."""
    return [
        (_file_name(shelf), _render(shelf, books, number))
        for number, (shelf, books) in enumerate(_shelves().items())
    ]


def sample_annotations() -> list[Annotation]:
    """The true records of every sample page, from the data that the pages are made of."""
    return [
        Annotation(
            page=_file_name(shelf),
            records=[{name: [book[name]] for name in FIELDS} for book in books],
            fields=FIELDS,
        )
        for shelf, books in _shelves().items()
    ]
