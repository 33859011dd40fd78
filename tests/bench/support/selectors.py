"""What a programmer would write with parsel for two sets of the corpus, from bytes to records."""

from parsel import Selector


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


SELECTORS = {"book-christianbook": christianbook, "books-toscrape": books_to_scrape}
