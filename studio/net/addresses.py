"""Web addresses, spelt as a browser spells them, so that one page has one address."""

import re

from ada_url import URL

from studio.net.errors import FetchError

# Many servers refuse longer ones, and PostgreSQL could not index them.
MAX_LENGTH = 2000

# A colon that is followed by a number starts a port, as in "shop.example:8080/books".
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d)", re.IGNORECASE)
_HOST_FIRST = re.compile(r"[^\s/?#:.]+[.:]\S")


def normalise(text: str, base: str | None = None) -> str:
    """The address without its fragment. With no `base`, "shop.example" is read as HTTPS."""
    text = text.strip()
    if base is None and not _SCHEME.match(text) and _HOST_FIRST.match(text):
        text = f"https://{text}"
    try:
        url = URL(text, base)
    except ValueError:
        raise FetchError("It is not a web address, such as https://shop.example/.") from None
    if url.protocol not in ("http:", "https:"):
        raise FetchError("Only http:// and https:// addresses can be fetched.")
    if url.username or url.password:
        raise FetchError("An address may not hold a user's name or password. Use a header.")
    address: str = url.href.partition("#")[0]
    if len(address) > MAX_LENGTH:
        raise FetchError(f"An address has at most {MAX_LENGTH:,} characters.")
    return address


def origin_of(address: str) -> str:
    """Of a normalised address: "https://shop.example:8443"."""
    return address[: address.index("/", len("https://"))]


def host_of(address: str) -> str:
    """Of a normalised address: "shop.example"."""
    return re.sub(r":\d+$", "", origin_of(address).partition("//")[2])
