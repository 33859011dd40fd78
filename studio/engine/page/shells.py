"""Script shells: pages that were saved before their scripts had drawn anything.

`<body><div id="root"></div><script src="app.js"></script>` is one. No learner can find data in it.
"""

import re

from studio.engine.page.document import Element, Page, Text
from studio.engine.page.text import UNSEEN

ADVICE = (
    "A shell's content is drawn by scripts, which the studio never runs. Save such pages once "
    'they have loaded: in a browser with "Save page as" (complete, or single file), or with a '
    "crawler that renders pages, such as Playwright."
)

# Room for "Loading…" or "Please enable JavaScript to continue", and little else.
_NO_TEXT = 60
# Room for a menu and a footer around an empty place for the application.
_FRAME_TEXT = 400
# A page that closes this many links, paragraphs and cells has content, and need not be parsed.
_MANY_ENDS = 60
_ENDS = (b"</a>", b"</p>", b"</td>", b"</A>", b"</TD>")
_MOUNT_ID = re.compile(r"(?i)[_-]*(?:(?:react|vue|ng|q)[_-]?)?(?:app|root|next|nuxt|gatsby|svelte)")
_WAITING = re.compile(r"(?i)loading|javascript|please wait|…|\.\.\.")
_NOT_CONTENT = UNSEEN | {"noscript", "svg"}


def is_shell(page: Page) -> bool:
    ends = 0
    for end in _ENDS:
        ends += page.raw.count(end)
        if ends > _MANY_ENDS:
            return False
    body = page.document.find("body")
    if body is None or not any(map(_runs, page.document.iter_elements("script"))):
        return False
    if len(_text(body, _FRAME_TEXT)) > _FRAME_TEXT:
        return False
    return _is_blank(body) or any(_is_blank(e) for e in body.iter_elements() if _is_mount(e))


def _runs(script: Element) -> bool:
    kind = (script.attr("type") or "").lower()
    return kind in ("", "module") or "script" in kind


def _is_mount(element: Element) -> bool:
    named = _MOUNT_ID.fullmatch(element.attr("id") or "")
    return named is not None or element.tag in ("app-root", "main")


def _is_blank(element: Element) -> bool:
    if text := _text(element, _NO_TEXT):
        return len(text) <= _NO_TEXT and _WAITING.search(text) is not None
    # One image may be a logo or a spinner. More are a gallery.
    return len(list(element.iter_elements("img"))) <= 1


def _text(root: Element, enough: int) -> str:
    """What a reader sees in the element, until there is more than `enough`."""
    text, waiting = "", [root]
    while waiting and len(text) <= enough:
        for child in waiting.pop():
            if isinstance(child, Text):
                text += " ".join(child.data.split())
            elif isinstance(child, Element) and child.tag not in _NOT_CONTENT:
                waiting.append(child)
    return text
