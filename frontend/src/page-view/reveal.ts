/**
 * "Show hidden": the page without its own styles, under the values of its head. CSS has too many
 * ways of hiding and covering a value for them to be undone one by one.
 */
const KEPT_STYLE = "data-trinity-style";

/** Put the list of the head's values in the page, where it stays out of sight until revealed. */
export function addHeadValues(page: Document): void {
  const list = page.head.querySelector("template")?.content.firstElementChild;
  if (list?.hasChildNodes()) page.head.before(list);
}

function outlineHidden(page: Document): void {
  const isVisible = (element: Element | null) =>
    element?.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const hidden = [...page.querySelectorAll("body :not(template, option, svg *)")].filter(
    (element) => !isVisible(element) && isVisible(element.parentElement),
  );
  for (const element of hidden) {
    if (element.textContent?.trim()) element.setAttribute("data-trinity-hidden", "");
  }
}

export function setRevealed(page: Document, revealed: boolean): void {
  const root = page.documentElement;
  if (root.hasAttribute("data-trinity-revealed") === revealed) return;
  if (revealed) outlineHidden(page);
  root.toggleAttribute("data-trinity-revealed", revealed);
  for (const sheet of page.querySelectorAll<HTMLStyleElement>("style[data-trinity-own]")) {
    sheet.disabled = revealed;
  }
  const [from, to] = revealed ? ["style", KEPT_STYLE] : [KEPT_STYLE, "style"];
  for (const element of page.querySelectorAll(`[${from}]`)) {
    element.setAttribute(to, element.getAttribute(from) ?? "");
    element.removeAttribute(from);
  }
}
