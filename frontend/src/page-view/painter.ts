/** Tints ranges with `CSS.highlights` and outlines elements, leaving the text's nodes alone. */
import { PALETTE } from "../kit/FieldTag";
import type { Span } from "./types";

export type Look = "mark" | "doubt" | "active" | "hover" | "cursor";

/** A look of a higher rank is painted on top. */
export const RANKS: Record<Look, number> = { mark: 0, hover: 1, active: 2, doubt: 3, cursor: 4 };

export interface Layer {
  look: Look;
  colour: string;
  spans: readonly Span[];
}

export interface Targets {
  ranges: AbstractRange[];
  elements: Element[];
}

const DOUBT_COLOUR = "#c2410c";
const STYLES: Record<Look, (colour: string) => [text: string, outline: string]> = {
  mark: (c) => [`background-color:${c}38;text-decoration:underline 2px ${c}`, `2px solid ${c}`],
  doubt: () => [`text-decoration:underline wavy 2px ${DOUBT_COLOUR}`, `3px dashed ${DOUBT_COLOUR}`],
  active: (c) => [`background-color:${c}80;text-decoration:underline 3px ${c}`, `4px solid ${c}`],
  hover: (c) => [
    `background-color:${c}24;text-decoration:underline dotted ${c}`,
    `2px dotted ${c}`,
  ],
  cursor: (c) => [`background-color:${c};color:#fff`, `4px double ${c}`],
};

/** Two views may share one document, and with it the names of highlights. */
let painters = 0;

export class Painter {
  readonly #view: Window & typeof globalThis;
  readonly #sheet: CSSStyleSheet;
  readonly #prefix = `trinity-${painters++}`;
  readonly #names = new Set<string>();
  readonly #painted = new Map<number, Map<string, { spans: string; elements: Element[] }>>();

  constructor(view: Window) {
    this.#view = view as Window & typeof globalThis;
    this.#sheet = new this.#view.CSSStyleSheet();
    view.document.adoptedStyleSheets.push(this.#sheet);
    // Now, and not while the user waits for a new field.
    for (const colour of PALETTE) {
      this.#define(RANKS.mark, { look: "mark", colour, spans: [] });
      this.#define(RANKS.active, { look: "active", colour, spans: [] });
    }
  }

  /** A layer that is as it was is left alone, since any change repaints the page. */
  paint(rank: number, layers: readonly Layer[], find: (spans: readonly Span[]) => Targets): void {
    const painted = this.#painted.get(rank) ?? new Map();
    this.#painted.set(rank, painted);
    const wanted = new Map(layers.map((layer) => [this.#define(rank, layer), layer.spans]));
    const keyOf = (spans: readonly Span[]) => spans.map(({ start, end }) => [start, end]).join();
    for (const [name, { spans, elements }] of painted) {
      if (spans === keyOf(wanted.get(name) ?? [])) continue;
      this.#view.CSS.highlights.get(name)?.clear();
      for (const element of elements) element.removeAttribute(`data-${name}`);
      painted.delete(name);
    }
    for (const [name, spans] of wanted) {
      if (painted.has(name)) continue;
      const { ranges, elements } = find(spans);
      const highlight = this.#view.CSS.highlights.get(name);
      for (const range of ranges) highlight?.add(range);
      for (const element of elements) element.setAttribute(`data-${name}`, "");
      painted.set(name, { spans: keyOf(spans), elements });
    }
  }

  dispose(): void {
    const { document, CSS } = this.#view;
    for (const name of this.#names) CSS.highlights.delete(name);
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((s) => s !== this.#sheet);
  }

  /** A new rule restyles the whole page, so each is added once and then kept. */
  #define(rank: number, { look, colour }: Layer): string {
    const name = `${this.#prefix}-${rank}-${look}-${colour.slice(1).toLowerCase()}`;
    if (!this.#names.has(name)) {
      this.#names.add(name);
      const highlight = new this.#view.Highlight();
      highlight.priority = rank;
      this.#view.CSS.highlights.set(name, highlight);
      const [text, outline] = STYLES[look](colour);
      // Repeating the selector makes a higher rank win.
      const selector = `[data-${name}]`.repeat(rank + 1);
      this.#sheet.insertRule(`::highlight(${name}){${text}}`);
      this.#sheet.insertRule(`${selector}{outline:${outline}!important;outline-offset:-1px}`);
    }
    return name;
  }
}
