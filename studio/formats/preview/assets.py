"""The styles and images that came with a page, found by reference and inlined within a budget."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

from ada_url import URL

from studio.engine import Page
from studio.engine.limits import MB

LoadAsset = Callable[[str], bytes | None]

IMAGE_BUDGET = 8 * MB
STYLE_BUDGET = 4 * MB
"""For style sheets, and as much again for what they refer to, which must not crowd out images."""

MAX_LOOKUPS = 5000
"""Each may be a query, and a page can name any number of files."""

_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_INLINE = re.compile(r"data:[\w\s!#$%&'()*+,./:;<=>?@\[\]{}~\"-]*", re.IGNORECASE | re.ASCII)


class Base(NamedTuple):
    """What a file's references are relative to: on the web, and within the upload."""

    url: str
    path: str

    def on_the_web(self, reference: str) -> str:
        """As a browser spells it when it asks for the file, or empty."""
        try:
            return str(URL(reference, self.url or None).href).partition("#")[0]
        except ValueError:
            return ""

    def follow(self, reference: str) -> "Base":
        try:
            url = urldefrag(urljoin(self.url, reference)).url
            parts = urlsplit(urljoin(f"file:///{quote(self.path)}", reference.replace("\\", "/")))
        except ValueError:
            return Base("", "")
        is_local = parts.scheme == "file" and not parts.netloc
        return Base(url if ":" in url else "", unquote(parts.path).lstrip("/") if is_local else "")


@dataclass
class Budget:
    left: int

    def spend(self, size: int) -> bool:
        if size > self.left:
            return False
        self.left -= size
        return True


class Assets:
    def __init__(self, page: Page, load_asset: LoadAsset | None) -> None:
        self.base = Base(page.url or "", page.name)
        if declared := page.document.select_one("base[href]"):
            self.base = self.base._replace(url=self.base.follow(declared.attr("href") or "").url)
        self._load = cache(load_asset) if load_asset else None
        self._lookups = Budget(MAX_LOOKUPS)

    def read(self, reference: str, base: Base, budget: Budget) -> bytes | None:
        if not self._load or not reference or not self._lookups.spend(1):
            return None
        for key in (base.on_the_web(reference), *base.follow(reference)):
            if key and (content := self._load(key)) is not None:
                return content if budget.spend(len(content)) else None
        return None

    def data_url(self, reference: str, base: Base, budget: Budget) -> str | None:
        """The file as a URL that needs no request, and no escaping between double quotes."""
        if _INLINE.fullmatch(reference):
            return quote(reference, safe="!#$%&'()*+,/:;=?@")
        if not (content := self.read(reference, base, budget)):
            return None
        # Browsers tell fonts and images by their first bytes, all but SVG.
        kind = "image/svg+xml" if _SVG.match(content) else "application/octet-stream"
        return f"data:{kind};base64,{base64.b64encode(content).decode()}"
