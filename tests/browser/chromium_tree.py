"""A table of selectors, run by Chromium's own parser, `querySelectorAll` and `evaluate`."""

from studio.engine.export.table.running import Tree

_LOAD = """html => {
  window.tree = new DOMParser().parseFromString(html, "text/html");
  window.all = [...tree.querySelectorAll("*")];
  window.numbers = new Map(all.map((element, number) => [element, number]));
}"""
_FIND = """([language, scope, selector]) => {
  const top = scope === null ? tree : all[scope];
  if (language === "css") return [...top.querySelectorAll(selector)].map((e) => numbers.get(e));
  const found = tree.evaluate(selector, top, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, n) => found.snapshotItem(n));
  return nodes.map((node) => numbers.get(node) ?? node.nodeValue);
}"""


class ChromiumTree(Tree):
    """An element is its number in the page. A tab holds one page at a time."""

    def __init__(self, tab, page, language):
        super().__init__(page, language)
        self._tab = tab
        tab.evaluate(_LOAD, page.source)

    def select(self, scope, selector):
        return self._tab.evaluate(_FIND, [self.language, scope, selector])

    def xpath(self, element, xpath):
        return self._tab.evaluate(_FIND, ["xpath", element, xpath])

    def key(self, element):
        return element
