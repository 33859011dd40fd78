/** A page's fonts are not loaded, so its icons would show as boxes. So would control characters. */
import { UNDRAWN } from "../kit/format";

/** A page may be all control characters. These many hide the icons of any real one. */
const MOST_HIDDEN = 2000;

function blankIcons(rules: CSSRuleList): void {
  for (const rule of rules) {
    const { style, cssRules } = rule as Partial<CSSStyleRule>;
    if (style && style.content.search(UNDRAWN) >= 0) style.content = '""';
    if (cssRules?.length) blankIcons(cssRules);
  }
}

/** It leaves the texts' nodes alone, since their offsets lead to the source. */
export function hideUndrawn(view: Window, texts: Iterable<Text>): void {
  const { document, CSS, CSSStyleSheet, Highlight } = view as Window & typeof globalThis;
  for (const sheet of document.styleSheets) blankIcons(sheet.cssRules);
  const hidden = new Highlight();
  for (const node of texts) {
    for (const { 0: text, index } of node.data.matchAll(UNDRAWN)) {
      if (hidden.size >= MOST_HIDDEN) break;
      const ends = { startOffset: index, endOffset: index + text.length };
      hidden.add(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
    }
  }
  if (!hidden.size) return;
  const sheet = new CSSStyleSheet();
  sheet.insertRule("::highlight(trinity-undrawn){color:transparent}");
  document.adoptedStyleSheets.push(sheet);
  hidden.priority = 100;
  CSS.highlights.set("trinity-undrawn", hidden);
}
