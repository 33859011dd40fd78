/** The rendered page: turns the frame's points and ranges into stretches, and spans into ranges. */
import { type Layer, Painter, type Targets } from "./painter";
import { bisect, Reading, type Stretch } from "./reading";
import type { SourceText } from "./source-text";
import { type AttributeValue, isElement, isText, type NodeSegment, readStamps } from "./stamps";
import { attributeChoice, choiceOf, type Hit, type Surface } from "./surface";
import type { Choice, Span } from "./types";
import { hideUndrawn } from "./undrawn";

/** An enclosing element with more text than this is a section of the page, not a value. */
const LONGEST_WHOLE_TEXT = 5000;
const MOST_WHOLE_TEXTS = 2;
/** Fewer words around a link are a byline, as in "12 points by Ada 3 hours ago". */
const PROSE_WORDS = 8;
/** How many enclosing elements offer their attributes. A link does so from any height. */
const NEAR_ANCESTORS = 4;
/** A rating stands in the class of its stars' element, or of the one around them. */
const CLASSED_ANCESTORS = 2;
const MOST_CLASS_WORDS = 8;

function wordsOf({ start, end, spelling }: AttributeValue): Choice[] {
  if ([...spelling].length !== end - start) return [];
  return Array.from(spelling.matchAll(/\S+/g), ({ 0: text, index }) => {
    const from = start + [...spelling.slice(0, index)].length;
    return attributeChoice("class", { start: from, end: from + [...text].length }, text);
  });
}

const contains = (rect: DOMRect, x: number, y: number) =>
  rect.left <= x && x <= rect.right && rect.top <= y && y <= rect.bottom;

function isVisible(element: Element | null): boolean {
  if (!element) return false;
  if (element.computedStyleMap().get("display")?.toString() === "contents") {
    return isVisible(element.parentElement);
  }
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

export class FrameSurface implements Surface {
  readonly reading: Reading<NodeSegment>;
  readonly root: Document;
  readonly #frame: HTMLIFrameElement;
  readonly #view: Window;
  readonly #painter: Painter;
  readonly #segments: Map<Node, NodeSegment>;
  readonly #values: Map<Element, AttributeValue[]>;
  readonly #valuesInOrder: AttributeValue[];

  constructor(frame: HTMLIFrameElement, view: Window, source: SourceText) {
    this.#frame = frame;
    this.#view = view;
    this.root = view.document;
    this.#painter = new Painter(view);
    const { segments, values } = readStamps(this.root.documentElement, (s) => source.slice(s));
    this.reading = new Reading(segments);
    this.#segments = new Map(segments.map((segment) => [segment.node, segment]));
    hideUndrawn(this.root);
    this.#values = values;
    this.#valuesInOrder = [...values.values()].flat().sort((a, b) => a.start - b.start);
  }

  /** Looks through what covers a value, such as a link stretched over a whole card. */
  hit({ clientX: x, clientY: y }: MouseEvent): Hit | null {
    const stack = this.root.elementsFromPoint(x, y);
    const texts = stack.flatMap((element) => [...element.childNodes].filter(isText));
    const text = texts.find((node) => this.#segments.has(node) && this.#covers(node, x, y));
    const standIns = stack.filter((element) => this.#segments.has(element));
    const node = text ?? standIns.find(({ localName }) => localName === "img") ?? standIns[0];
    const segment = node && this.#segments.get(node);
    if (!segment) return null;
    const offset = this.reading.startOf(segment) + (text ? this.#characterAt(text, x, y) : 0);
    return { stretch: (text && this.#sentence(text)) ?? this.reading.whole(segment), offset };
  }

  selection(): Stretch | null {
    const selection = this.#view.getSelection();
    if (!selection || selection.isCollapsed) return null;
    return this.#stretchOf(selection.getRangeAt(0));
  }

  around(offset: number): Choice[] {
    const node = this.reading.segments[this.reading.indexAt(offset)]?.node;
    if (!node) return [];
    const wholes = new Map<string, Choice>();
    const attributes: Choice[] = [];
    const words: Choice[] = [];
    const own = isText(node) && this.#wholeText(node)?.text;
    let element = isElement(node) ? node : node.parentElement;
    for (let height = 0; element && element !== this.root.body; height++) {
      if (element.hasAttribute("data-trinity-head")) break;
      const whole = own && wholes.size < MOST_WHOLE_TEXTS && this.#wholeText(element);
      if (whole && whole.text !== own && !wholes.has(whole.text)) wholes.set(whole.text, whole);
      for (const value of this.#values.get(element) ?? []) {
        if (value.name === "class") {
          if (height < CLASSED_ANCESTORS) words.push(...wordsOf(value));
        } else if (height < NEAR_ANCESTORS || value.name === "href") {
          attributes.push(attributeChoice(value.name, value, value.text));
        }
      }
      element = element.parentElement;
    }
    const [nearest, ...wider] = wholes.values();
    return [
      ...(nearest ? [nearest] : []),
      ...attributes,
      ...wider,
      ...words.slice(0, MOST_CLASS_WORDS),
    ];
  }

  isShown(span: Span): boolean {
    const { ranges, elements } = this.#targets([span]);
    const holders = [...elements, ...ranges.map((range) => range.startContainer.parentElement)];
    if (!holders.some(isVisible)) return false;
    const rect = this.#frameRect(span);
    const { scrollX, scrollY } = this.#view;
    const isOffPage = this.root.dir !== "rtl" && rect && rect.right + scrollX <= 0;
    return rect !== null && !isOffPage && rect.bottom + scrollY > 0;
  }

  has(span: Span): boolean {
    const { ranges, elements } = this.#targets([span]);
    return ranges.length + elements.length > 0;
  }

  isHidden(span: Span): boolean {
    return this.has(span) && !this.isShown(span);
  }

  rect(span: Span): DOMRect | null {
    const rect = this.#frameRect(span);
    if (!rect) return null;
    const frame = this.#frame.getBoundingClientRect();
    return new DOMRect(rect.x + frame.x, rect.y + frame.y, rect.width, rect.height);
  }

  scrollTo(span: Span): void {
    const { ranges, elements } = this.#targets([span]);
    const holder = elements[0] ?? ranges[0]?.startContainer.parentElement;
    const before = this.#frameRect(span);
    if (!holder || !before) return;
    const { innerWidth, innerHeight } = this.#view;
    const isInView = (rect: DOMRect) =>
      rect.top >= 0 && rect.bottom <= innerHeight && rect.left >= 0 && rect.left < innerWidth;
    const top = this.root.elementsFromPoint(before.x + 1, before.y + before.height / 2);
    if (isInView(before) && top.includes(holder)) return;
    holder.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    // What follows a value is likelier to matter than what precedes it.
    const after = this.#frameRect(span);
    if (after) this.#view.scrollBy({ top: after.top - innerHeight / 4, behavior: "instant" });
  }

  paint(rank: number, layers: Layer[]): void {
    this.#painter.paint(rank, layers, (spans) => this.#targets(spans));
  }

  dispose(): void {
    this.#painter.dispose();
  }

  #targets(spans: readonly Span[]): Targets {
    const targets: Targets = { ranges: [], elements: [] };
    for (const span of spans) {
      const value = this.#valuesInOrder[bisect(this.#valuesInOrder, (v) => v.end > span.start)];
      if (value && value.start <= span.start && span.end <= value.end) {
        targets.elements.push(value.element);
        continue;
      }
      for (const { segment, from, to } of this.reading.locate(span)) {
        const { node } = segment;
        if (!isText(node)) continue;
        const ends = { startContainer: node, startOffset: from, endContainer: node, endOffset: to };
        targets.ranges.push(new StaticRange(ends));
      }
    }
    return targets;
  }

  #frameRect(span: Span): DOMRect | null {
    const { ranges, elements } = this.#targets([span]);
    const [first, last] = [ranges[0], ranges.at(-1)];
    let rect = elements[0]?.getBoundingClientRect();
    if (first && last) {
      const range = this.root.createRange();
      range.setStart(first.startContainer, first.startOffset);
      range.setEnd(last.endContainer, last.endOffset);
      rect = range.getBoundingClientRect();
    }
    return rect && (rect.width || rect.height) ? rect : null;
  }

  #stretchOf(range: Range): Stretch {
    const { reading } = this;
    const offsetOf = (node: Node, offset: number, isPast: (other: Node) => boolean) => {
      const own = isText(node) && this.#segments.get(node);
      if (own) return reading.startOf(own) + offset;
      const next = reading.segments[bisect(reading.segments, (segment) => isPast(segment.node))];
      return next ? reading.startOf(next) : reading.text.length;
    };
    return {
      from: offsetOf(range.startContainer, range.startOffset, (n) => range.comparePoint(n, 0) >= 0),
      to: offsetOf(range.endContainer, range.endOffset, (n) => range.comparePoint(n, 0) > 0),
    };
  }

  #contents(node: Node): Stretch {
    const range = this.root.createRange();
    range.selectNodeContents(node);
    return this.#stretchOf(range);
  }

  /** Prose that links or emphasis interrupt is one value. Captions and line breaks part values. */
  #sentence({ parentElement: holder }: Text): Stretch | undefined {
    if (!holder) return undefined;
    const runs = [...holder.childNodes].filter(isText).filter(({ data }) => data.trim());
    const words = runs.flatMap(({ data }) => data.match(/\p{L}+/gu) ?? []);
    const flowsOn = (inner: Element) =>
      inner.localName !== "br" &&
      !inner.textContent?.trim().endsWith(":") &&
      this.#view.getComputedStyle(inner).display.startsWith("inline");
    const isProse = runs.length > 1 && words.length >= PROSE_WORDS;
    return isProse && [...holder.children].every(flowsOn) ? this.#contents(holder) : undefined;
  }

  #wholeText(node: Text | Element): Choice | null {
    const stretch = this.#contents(node);
    if (stretch.to - stretch.from > LONGEST_WHOLE_TEXT) return null;
    return choiceOf(this.reading, stretch, "text", `Whole <${node.nodeName.toLowerCase()}>`);
  }

  #covers(node: Text, x: number, y: number, end = node.length): boolean {
    const range = this.root.createRange();
    range.setStart(node, 0);
    range.setEnd(node, end);
    return [...range.getClientRects()].some((rect) => contains(rect, x, y));
  }

  /** The last character of the shortest beginning of the text that reaches the point. */
  #characterAt(node: Text, x: number, y: number): number {
    const offsets = Array.from({ length: node.length }, (_, offset) => offset);
    return bisect(offsets, (offset) => this.#covers(node, x, y, offset + 1));
  }
}
