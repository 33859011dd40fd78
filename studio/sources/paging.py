"""Finding a list's link to its next page, so that it needs no label.

The surest sign wins: `rel="next"`, then a word for it, a class, the next page's number, an arrow.
"""

import re
from collections.abc import Callable

from studio.engine import Page
from studio.engine.fields import ValueProblemError, parse_url
from studio.engine.page import Element, collapse
from studio.net import origin_of

_ARROWS = " ›>→»❯⟩⟶▶▸"
_WORDS = re.compile(
    r"(?:go to )?(?:the )?(?:page |p[aá]gina )?"
    r"(?:next|older|weiter|nächste|suivante?|siguiente|seguinte|pr[oó]xim[ao]|successiv[ao]|avanti"
    r"|volgende|nästa|næste|neste|seuraava|następna|další|következő|sonraki|следующая|далее|вперёд"
    r"|次へ|次のページ|下一页|下一頁|다음)"
    r"(?: (?:page|seite|p[aá]gina|sida|strona|страница|posts|entries|results|\d+))?",
    re.IGNORECASE,
)
_CLASS = re.compile(r"(?:pag(?:e|er|ination)[_-]*)?next(?:[_-]*(?:page|link))?", re.IGNORECASE)


def next_page(page: Page) -> str | None:
    """An address on the page's own site."""
    own = page.url or ""
    links = []
    for element in page.document.select("a[href], link[rel~=next i][href]"):
        try:
            url = parse_url(element.attr("href") or "", page).partition("#")[0]
        except ValueProblemError:
            continue
        if url != own and url.startswith(f"{origin_of(own)}/"):
            links.append((element, collapse(element.text), url))
    signs: list[Callable[[Element, str, str], bool]] = [
        lambda link, text, url: "next" in (link.attr("rel") or "").lower().split(),
        lambda link, text, url: _says_next(link, text),
        lambda link, text, url: not text.strip(_ARROWS) and _is_classed_next(link),
        lambda link, text, url: _is_next_number(text, url, own),
        lambda link, text, url: text in ("›", ">", "→") and re.search(r"\d", url) is not None,
    ]
    return next((link[2] for sign in signs for link in links if sign(*link)), None)


def _says_next(link: Element, text: str) -> bool:
    names = [text, link.attr("aria-label"), link.attr("title")]
    names += (image.attr("alt") for image in link.iter_elements("img"))
    return any(name and _WORDS.fullmatch(name.strip(_ARROWS)) for name in names)


def _is_classed_next(link: Element) -> bool:
    elements = [each for each in (link, link.parent) if isinstance(each, Element)]
    return any(_CLASS.fullmatch(name) for e in elements for name in (e.attr("class") or "").split())


def _is_next_number(text: str, url: str, own: str) -> bool:
    """A link "3" to `?page=3` from `?page=2`, or "2" to `/shop/page/2` from `/shop`."""
    if not re.fullmatch(r"[0-9]{1,6}", text):
        return False
    for place in re.finditer(rf"(?<!\d){text}(?!\d)", url):
        if own == f"{url[: place.start()]}{int(text) - 1}{url[place.end() :]}":
            return True
    return text == "2" and url.startswith(own) and "2" in url[len(own) :]
