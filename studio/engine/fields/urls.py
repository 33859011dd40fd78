"""URLs, made absolute against the page's address."""

import re
from urllib.parse import urljoin, urlsplit
from weakref import WeakKeyDictionary

from studio.engine.errors import ExtractorError
from studio.engine.fields.problem import ValueProblemError
from studio.engine.page import Page

WEB_SCHEMES = ("http", "https", "ftp")
CONTACT_SCHEMES = ("mailto", "tel")
_ADDRESS = re.compile(r"https?://[\w.:-]+(?:/\S*)?")

_bases: WeakKeyDictionary[Page, str] = WeakKeyDictionary()


def _attribute(page: Page, selector: str, name: str) -> str:
    element = page.document.select_one(selector)
    return str(element.attrs[name] or "").strip() if element is not None else ""


def _base(page: Page) -> str:
    """What links are relative to: `<base>`, over the page's own URL, over its canonical link."""
    if page not in _bases:
        address = page.url or _attribute(page, "link[rel~=canonical i][href]", "href")
        _bases[page] = urljoin(address, _attribute(page, "base[href]", "href"))
    return _bases[page]


def check_address(address: str) -> None:
    if not _ADDRESS.fullmatch(address):
        raise ExtractorError("The pages' address must be like https://shop.example/books/.")


def parse_url(text: str, page: Page, address: str | None = None) -> str:
    """`address` stands in for the page's own, if that is not known."""
    try:
        url = text if urlsplit(text).scheme else urljoin(urljoin(address or "", _base(page)), text)
        parts = urlsplit(url)
    except ValueError:
        raise ValueProblemError("not a URL") from None
    if parts.scheme in CONTACT_SCHEMES:
        return url
    if text.startswith("www."):
        raise ValueProblemError("ambiguous, as it does not start with http:// or https://")
    if " " in text and "/" not in text:
        raise ValueProblemError("not a URL")
    if not parts.scheme:
        raise ValueProblemError(
            "a relative URL, and the page's address is not known: set the page set's address"
        )
    if parts.scheme not in WEB_SCHEMES or not parts.netloc:
        raise ValueProblemError("not a web address")
    return url.replace(" ", "%20")
