"""Pointing at a stretch of a page's source with the mouse, in the rendered view."""

from playwright.sync_api import expect

from tests.browser.workspace import drag

# Scrolls to a span, and gives the window's points at its two ends: the same twice for an attribute.
_ENDS = """([start, end]) => {
  const outer = frameElement.getBoundingClientRect();
  const at = (x, box) => [outer.left + x, outer.top + box.top + box.height / 2];
  for (const element of document.querySelectorAll("[data-trinity]")) {
    if (JSON.parse(element.dataset.trinity).some(([, a, b]) => a <= start && end <= b)) {
      element.scrollIntoView({ block: "center", behavior: "instant" });
      const [box] = element.getClientRects();
      return box && Array(2).fill(at(box.left + box.width / 2, box));
    }
  }
  function character(place) {
    const stamps = document.createTreeWalker(document, NodeFilter.SHOW_COMMENT);
    while (stamps.nextNode()) {
      const runs = stamps.currentNode.data.split(",").map(Number);
      for (let n = 0, offset = 0; n < runs.length; offset += runs[n], n += 3) {
        const [length, from, to] = runs.slice(n, n + 3);
        if (place < from || to <= place) continue;
        const range = new Range(), index = offset + Math.min(place - from, length - 1);
        range.setStart(stamps.currentNode.nextSibling, index);
        range.setEnd(stamps.currentNode.nextSibling, index + 1);
        return range;
      }
    }
  }
  const [first, last] = [character(start), character(end - 1)];
  if (!first?.startContainer.parentElement.checkVisibility()) return null;
  first.startContainer.parentElement.scrollIntoView({ block: "center", behavior: "instant" });
  const [a, b] = [first.getBoundingClientRect(), last.getBoundingClientRect()];
  return [at(a.left + 1, a), at(b.right - 1, b)];
}"""


def _ends(tab, span):
    expect(tab.get_by_role("application", name="Page")).to_have_attribute("aria-busy", "false")
    ends = tab.frames[-1].evaluate(_ENDS, list(span))
    if not ends:
        tab.get_by_label("Show hidden").check()
        ends = tab.frames[-1].evaluate(_ENDS, list(span))
    return ends


def click_span(tab, span):
    (x, y), _ = _ends(tab, span)
    drag(tab, (x + 1, y), (x + 1, y))


def select_span(tab, span):
    drag(tab, *_ends(tab, span))


def pick_menu(tab):
    return tab.get_by_role("dialog", name="Name this value")


def name_the_pick(tab, field):
    with tab.expect_response("**/draft/picks/"):
        pick_menu(tab).get_by_role("combobox", name="Field for this value").fill(field)
        tab.keyboard.press("Enter")
