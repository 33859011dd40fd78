"""A page's CSS, with all that it refers to inlined or taken out."""

import re

from studio.engine.page import Element, Page, decode
from studio.formats.preview.assets import STYLE_BUDGET, Assets, Base, Budget

MAX_IMPORT_DEPTH = 5
"""Real sheets nest two or three deep."""

_STRING = r""""(?>[^"\\\n\r\f]++|\\.)*+"?|'(?>[^'\\\n\r\f]++|\\.)*+'?"""
_URL = rf"url\(\s*+(?:{_STRING}|(?>[^)\\]++|\\.)*+)\s*+\)?"
_ESCAPE = r"\\(?:[0-9a-f]{1,6}\s?|.)"
_TOKEN = re.compile(
    rf"""(?=[/"'@uisp\\:\[])(?:
      (?P<comment>/\*.*?(?:\*/|\Z))
    | {_STRING}
    | @import\s*+(?P<sheet>{_URL}|{_STRING})(?P<conditions>[^;@{{}}]*+);?
    | (?P<url>{_URL})
    | (?P<fetches>@import|image-set(?=\()|src(?=\()|@[\w-]*+\\)
    | (?>{_ESCAPE}[\w-]*+)++(?P<disguised>\()?
    | (?P<pinned>position\s*+:\s*+fixed)
    | (?P<link>:(?:any-)?link(?![\w-])|\[href\])
    )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_CONDITIONS = re.compile(
    r"\s*(?P<layer>layer(?:\((?P<name>[^)]*)\))?)?\s*(?:supports\((?:[^()]|\([^()]*\))*\))?",
    re.IGNORECASE,
)
_IMPORT = re.compile("@import", re.IGNORECASE)
_NOTHING = 'url("data:,")'


def _reference(token: str) -> str:
    """The address in `url(a)`, `url("a")` or `"a"`."""
    if token[0] not in "\"'":
        token = token[len("url(") :].removesuffix(")").strip()
    return re.sub(r"\\(\W)", r"\1", token.strip("\"'")).strip()


def is_sheet_link(element: Element) -> bool:
    """Also one that is preloaded for a script to switch on, since the preview runs none."""
    relations = (element.attr("rel") or "").lower().split()
    if "preload" in relations and "stylesheet" not in relations:
        return "stylesheet" in (element.attr("onload") or "")
    return "stylesheet" in relations and "alternate" not in relations


def linked_sheets(page: Page) -> list[str]:
    """The addresses of the style sheets that the page's preview will look for."""
    references = []
    for element in page.document.iter_elements(("link", "style")):
        if element.tag == "style":
            references += _imports(element.text)
        elif is_sheet_link(element):
            references.append((element.attr("href") or "").strip())
    return _addresses(references, Assets(page, None).base) if references else []


def imported_sheets(sheet: bytes, url: str) -> list[str]:
    return _addresses(_imports(decode(sheet)), Base(url, ""))


def _imports(css: str) -> list[str]:
    tokens = _TOKEN.finditer(css) if _IMPORT.search(css) else ()
    return [_reference(token["sheet"]) for token in tokens if token["sheet"]]


def _addresses(references: list[str], base: Base) -> list[str]:
    return [url for each in references if each and (url := base.on_the_web(each))]


class Styles:
    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._sheets = Budget(STYLE_BUDGET)
        self._files = Budget(STYLE_BUDGET)
        self.is_missing_a_sheet = False

    def inline(self, css: str) -> str:
        """The content of a `<style>` or of a `style` attribute."""
        return self._rewrite(css, self._assets.base, ())

    def linked(self, reference: str) -> str:
        return self._sheet(reference, self._assets.base, ())

    def _sheet(self, reference: str, base: Base, importers: tuple[Base, ...]) -> str:
        place = base.follow(reference)
        if place in importers or len(importers) > MAX_IMPORT_DEPTH:
            return ""
        content = self._assets.read(reference, base, self._sheets)
        if content is None:
            self.is_missing_a_sheet = True
            return ""
        return self._rewrite(decode(content), place, (*importers, place))

    def _rewrite(self, css: str, base: Base, importers: tuple[Base, ...]) -> str:
        def replace(token: re.Match[str]) -> str:
            match token.lastgroup:
                case "comment":
                    return "/**/"
                case "conditions":
                    sheet = self._sheet(_reference(token["sheet"]), base, importers)
                    return self._under(token["conditions"], sheet)
                case "url":
                    return self._url(_reference(token[0]), base)
                case "fetches":
                    return "@removed" if token[0].startswith("@") else "removed"
                case "disguised":
                    return "removed("
                case "pinned":
                    return "position:static"  # With no script, a banner could never be closed.
                case "link":
                    return "[data-trinity-link]"  # Links lose their href.
            return token[0]

        return _TOKEN.sub(replace, css)

    def _url(self, reference: str, base: Base) -> str:
        if re.fullmatch(r"#[\w.:-]+", reference):
            return f"url({reference})"
        url = self._assets.data_url(reference, base, self._files)
        return f'url("{url}")' if url else _NOTHING

    def _under(self, conditions: str, sheet: str) -> str:
        """An imported sheet, within the layer and the media that its `@import` names."""
        conditions = self.inline(conditions)
        if not sheet or not (parts := _CONDITIONS.match(conditions)):
            return ""
        if parts["layer"]:
            sheet = f"@layer {parts['name'] or ''}{{{sheet}}}"
        media = conditions[parts.end() :].strip()
        return f"@media {media}{{{sheet}}}" if media else sheet
