import { bisect } from "./reading";
import type { Span } from "./types";

/** The source, with the way between code points, which spans count, and JavaScript's offsets. */
export class SourceText {
  readonly text: string;
  /** The characters that take two units. */
  readonly #pairs: { unit: number; point: number }[];

  constructor(text: string) {
    this.text = text;
    const pairs = text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g);
    this.#pairs = Array.from(pairs, ({ index }, before) => ({
      unit: index,
      point: index - before,
    }));
  }

  unit(point: number): number {
    return point + bisect(this.#pairs, (pair) => pair.point >= point);
  }

  point(unit: number): number {
    return unit - bisect(this.#pairs, (pair) => pair.unit >= unit);
  }

  slice({ start, end }: Span): string {
    return this.text.slice(this.unit(start), this.unit(end));
  }
}
