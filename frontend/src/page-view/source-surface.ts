/** The source view. Only the rows in sight exist, so what is painted is painted again on scroll. */
import type { SourceSegment } from "./lexer";
import { type Layer, Painter, type Targets } from "./painter";
import { bisect, Reading, type Stretch } from "./reading";
import type { SourceText } from "./source-text";
import type { Hit, Surface } from "./surface";
import type { Choice, Span } from "./types";

export const ROW_HEIGHT = 18;

export class SourceSurface implements Surface {
  readonly reading: Reading<SourceSegment>;
  readonly root: HTMLElement;
  readonly #source: SourceText;
  readonly #painter = new Painter(window);
  readonly #layers = new Map<number, Layer[]>();
  #rows: readonly number[] = [0];
  #shown: { at: number; node: Text }[] = [];

  constructor(root: HTMLElement, source: SourceText, segments: SourceSegment[]) {
    this.root = root;
    this.#source = source;
    this.reading = new Reading(segments);
  }

  /** Call it whenever other rows have been drawn. */
  refresh(rows: readonly number[]): void {
    this.#rows = rows;
    this.#shown = Array.from(this.root.querySelectorAll<HTMLElement>("[data-at]"), (token) => ({
      at: Number(token.dataset.at),
      node: token.firstChild as Text,
    }));
    for (const [rank, layers] of this.#layers) {
      this.paint(rank, []); // The same spans are other nodes now.
      this.paint(rank, layers);
    }
  }

  hit({ target, clientX, clientY }: MouseEvent): Hit | null {
    const token = this.#shown.find(({ node }) => node.parentNode === target);
    const segment = token && this.#segmentFrom(token.at);
    if (!token || !segment || segment.at > token.at) return null;
    const caret = document.caretPositionFromPoint(clientX, clientY);
    const into = caret?.offsetNode === token.node ? caret.offset : 0;
    const offset = this.#readingOffset(token.at + Math.min(into, token.node.length - 1));
    return { stretch: this.reading.whole(segment), offset };
  }

  selection(): Stretch | null {
    const selection = getSelection();
    if (!selection || selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    const inside = this.#shown.filter(({ node }) => range.intersectsNode(node));
    const [first, last] = [inside[0], inside.at(-1)];
    if (!first || !last) return null;
    const from = first.at + (range.startContainer === first.node ? range.startOffset : 0);
    const to = last.at + (range.endContainer === last.node ? range.endOffset : last.node.length);
    return { from: this.#readingOffset(from), to: this.#readingOffset(to) };
  }

  /** In the source, every value is in plain sight and is picked by itself. */
  around = (): Choice[] => [];
  has = () => true;
  isShown = () => true;
  isHidden = () => false;

  rect(span: Span): DOMRect | null {
    const [range] = this.#targets([span]).ranges;
    if (!range) return null;
    const live = new Range();
    live.setStart(range.startContainer, range.startOffset);
    live.setEnd(range.endContainer, range.endOffset);
    return live.getBoundingClientRect();
  }

  scrollTo(span: Span): void {
    const at = this.#source.unit(span.start);
    const top = (bisect(this.#rows, (start) => start > at) - 1) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.root;
    if (top < scrollTop || top + ROW_HEIGHT > scrollTop + clientHeight) {
      this.root.scrollTop = top - clientHeight / 3;
    }
  }

  paint(rank: number, layers: Layer[]): void {
    this.#layers.set(rank, layers);
    this.#painter.paint(rank, layers, (spans) => this.#targets(spans));
  }

  dispose(): void {
    this.#painter.dispose();
  }

  #targets(spans: readonly Span[]): Targets {
    const shown = this.#shown;
    const ranges = spans.flatMap((span) => {
      const [from, to] = [this.#source.unit(span.start), this.#source.unit(span.end)];
      const first = shown[bisect(shown, ({ at, node }) => at + node.length > from)];
      const last = shown[bisect(shown, ({ at }) => at >= to) - 1];
      if (!first || !last || first.at > last.at) return [];
      return new StaticRange({
        startContainer: first.node,
        startOffset: Math.max(from - first.at, 0),
        endContainer: last.node,
        endOffset: Math.min(to - last.at, last.node.length),
      });
    });
    return { ranges, elements: [] };
  }

  /** The segment at an offset of the source text, or else the next one. */
  #segmentFrom(unit: number): SourceSegment | undefined {
    const { segments } = this.reading;
    return segments[bisect(segments, ({ at, data }) => at + data.length > unit)];
  }

  #readingOffset(unit: number): number {
    const segment = this.#segmentFrom(unit);
    if (!segment) return this.reading.text.length;
    return this.reading.startOf(segment) + Math.max(unit - segment.at, 0);
  }
}
