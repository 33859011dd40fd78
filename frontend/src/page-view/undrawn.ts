/** A page's fonts are not loaded, so its icons would show as boxes. So would control characters. */
import { UNDRAWN } from "../kit/format";

/** The private characters of icon fonts, as a style sheet escapes them. */
const ESCAPED_ICON = /^\s*["']\\[ef][\da-f]{3}/i;
/** Nothing to see, in one and in two UTF-16 units, so that a text's offsets stay as they were. */
const BLANKS = ["", "\u2060", "\u{e0020}"];

const isUndrawn = (text: string) => text.search(UNDRAWN) >= 0;
const blanked = (text: string) => text.replace(UNDRAWN, ({ length }) => BLANKS[length] ?? "");

function blankIcons(rules: CSSRuleList): void {
  for (const rule of rules) {
    const { style, cssRules } = rule as Partial<CSSStyleRule>;
    for (const name of style ?? []) {
      const value =
        name === "content" || name.startsWith("--") ? style?.getPropertyValue(name) : "";
      if (value && (isUndrawn(value) || ESCAPED_ICON.test(value))) style?.setProperty(name, '""');
    }
    if (cssRules?.length) blankIcons(cssRules);
  }
}

/** Call it once the page's texts have been read, since a value keeps all of its characters. */
export function hideUndrawn(page: Document): void {
  for (const sheet of page.styleSheets) blankIcons(sheet.cssRules);
  const texts = page.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode() as Text; text; text = texts.nextNode() as Text) {
    const isStyle = text.parentElement?.localName === "style";
    if (!isStyle && isUndrawn(text.data)) text.data = blanked(text.data);
  }
  // A style may show any attribute, and a form shows some.
  for (const element of page.querySelectorAll("*")) {
    for (const name of element.getAttributeNames()) {
      const value = name === "data-trinity" ? "" : (element.getAttribute(name) ?? "");
      if (isUndrawn(value)) element.setAttribute(name, blanked(value));
    }
  }
}
