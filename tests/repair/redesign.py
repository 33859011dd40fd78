"""The sample shop in a new design."""

import re


def redesigned(raw):
    """Cards in place of list items, with other tags and classes, and the price first."""
    book = (
        rb'<li class="book">.*?"title">(.*?)</h2>(.*?)<p class="edition">(.*?)</p>(.*?)'
        rb'<span class="buy">.*?</li>'
    )

    def card(found):
        title, authors, edition, prices = found.groups()
        authors, prices = (re.sub(rb"<(/?)p\b", rb"<\1div", part) for part in (authors, prices))
        inside = b"%s<h3>%s</h3>%s<small>%s</small>" % (prices, title, authors, edition)
        return b"<article>%s</article>" % inside.replace(b'class="', b'class="card-')

    raw = re.sub(book, card, raw, flags=re.DOTALL)
    return re.sub(rb'<ul class="books">(.*?)</ul>', rb"<section>\1</section>", raw, flags=re.DOTALL)
