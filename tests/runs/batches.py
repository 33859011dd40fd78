"""Later batches of the sample shop: as it was, and changed."""

import re

from studio.samples import sample_pages

ERROR_PAGE = b"<html><title>503</title><h1>Back soon</h1></html>"
PAGES, RECORDS = 12, 46


def later(edit=lambda raw: raw, folder="later"):
    return {f"{folder}/{name}": edit(raw) for name, raw in sample_pages()}


def without_prices(raw):
    return re.sub(rb'<p class="price">.*?</p>', b"", raw)


def with_words_for_years(raw):
    return re.sub(rb'(<time class="year">)[^<]*', rb"\1long ago", raw)


def with_one_year(raw):
    return re.sub(rb'(<time class="year">)[^<]*', rb"\g<1>1999", raw)


def with_doubts():
    """If year is a number: two pages with a doubted year, and the first with a doubted price."""
    files = later(lambda raw: raw.replace(b"1883", b"unknown"))
    first = files["later/adventure.html"]
    prices = re.findall(rb'<p class="price">.*?</p>', first)
    files |= {"later/adventure.html": first.replace(prices[1], b"", 1), "later/copy.html": first}
    return dict(sorted(files.items()))
