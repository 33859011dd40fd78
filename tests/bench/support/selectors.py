"""What a programmer would write with libraries for sets of the corpus, from bytes to records."""

import frostwork
from parsel import Selector
from recipe_scrapers import scrape_html


def christianbook(raw):
    page = Selector(body=raw, encoding="utf-8")

    def after(caption):
        return page.xpath("//b[.=$caption]/following-sibling::text()[1]", caption=caption)

    found = {
        "title": page.xpath("//h1/text()"),
        "author": page.xpath(
            "//div[@class='product-author'][starts-with(normalize-space(), 'By:')]/a/text()"
        ),
        "publisher": after("Vendor:"),
        "publication_date": after("Publication Date:"),
        "isbn_13": after("ISBN-13:"),
    }
    return [{field: [text.strip() for text in texts.getall()] for field, texts in found.items()}]


def books_to_scrape(raw):
    return [
        {
            "title": book.css("h3 a::text").getall(),
            "book_url": book.css("h3 a::attr(href)").getall(),
            "price": book.css(".price_color::text").getall(),
            "availability": ["".join(book.css(".availability::text").getall()).strip()],
        }
        for book in Selector(body=raw, encoding="utf-8").css("article.product_pod")
    ]


_BOOKS = frostwork.Page().many(
    "books",
    "article.product_pod",
    {
        "title": "h3 a::text",
        "book_url": "h3 a::attr(href)",
        "price": ".price_color::text",
        "availability": (".availability::text", "join", ""),
    },
)


def books_to_scrape_in_one_pass(raw):
    books = _BOOKS.extract(raw).value("books")
    return [{field: [text.strip()] for field, text in book.items()} for book in books]


def good_food(raw):
    recipe = scrape_html(raw.decode(), "https://www.bbcgoodfood.com/")
    texts = {
        "title": recipe.title(),
        "author": recipe.author(),
        "description": recipe.description(),
        "image_url": recipe.image(),
    }
    lists = {"ingredients": recipe.ingredients(), "steps": recipe.instructions_list()}
    return [{field: [text] for field, text in texts.items()} | lists]


RIVALS = (
    ("book-christianbook", "parsel", christianbook),
    ("books-toscrape", "parsel", books_to_scrape),
    ("books-toscrape", "frostwork", books_to_scrape_in_one_pass),
    ("bbcgoodfood.com", "recipe-scrapers", good_food),
)
