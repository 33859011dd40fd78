/**
 * A page as one string, in reading order, and the way between its offsets (UTF-16 units) and
 * spans of the source (code points). Both views build one, so picking and finding are shared.
 */
import type { Span } from "./types";

/** `data.slice(from, to)` of a segment is spelt by this span of the source. */
export interface Run extends Span {
  from: number;
  to: number;
  /** False for a character reference, which cannot be cut. */
  copied: boolean;
}

/** One text, or one attribute's value. */
export interface Segment {
  data: string;
  runs: Run[];
  attribute: string | null;
  /** Whether a reader sees a gap between the previous text and this one. */
  spaced: boolean;
  /** How many elements around it are hidden by their own markup, or hold other markup. */
  veils?: number;
  /** For data that still holds character references. */
  decode?: (text: string) => string;
}

/** A part of the reading. */
export interface Stretch {
  from: number;
  to: number;
}

export interface Part<S> extends Stretch {
  segment: S;
}

/** The first index at which `isPast` holds; it must hold for all later items too. */
export function bisect<T>(items: readonly T[], isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The offset in `text` that lies `points` code points after `from`. */
export function advance(text: string, from: number, points: number): number {
  let at = from;
  for (let left = points; left > 0 && at < text.length; left--) {
    at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  }
  return at;
}

/** Soft hyphens, zero-width spaces and direction marks, as in the engine. */
const INVISIBLE = /[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

export const collapse = (text: string) => text.replace(INVISIBLE, "").replace(/\s+/g, " ").trim();

function sourceOffset(segment: Segment, offset: number, side: "start" | "end"): number {
  const { runs, data } = segment;
  const index = bisect(runs, (run) => (side === "start" ? run.to > offset : run.to >= offset));
  const run = runs[index];
  if (!run) return runs.at(-1)?.end ?? 0;
  return run.copied ? run.start + [...data.slice(run.from, offset)].length : run[side];
}

/** As the engine reads it: a text leaves out its hidden parts, which can be picked by themselves. */
function unveiled<S extends Segment>(parts: Part<S>[]): Part<S>[] {
  const least = parts.reduce((n, { segment }) => Math.min(n, segment.veils ?? 0), Infinity);
  return parts.map((part) =>
    (part.segment.veils ?? 0) > least ? { ...part, to: part.from } : part,
  );
}

export class Reading<S extends Segment = Segment> {
  readonly text: string;
  readonly segments: readonly S[];
  readonly #starts = new Map<S, number>();
  readonly #runs: { run: Run; segment: S }[];

  constructor(segments: readonly S[]) {
    this.segments = segments;
    let text = "";
    segments.forEach((segment, index) => {
      if (segment.spaced || segment.attribute || segments[index - 1]?.attribute) text += " ";
      this.#starts.set(segment, text.length);
      text += segment.data;
    });
    this.text = text;
    this.#runs = segments
      .flatMap((segment) => segment.runs.map((run) => ({ run, segment })))
      .sort((a, b) => a.run.start - b.run.start);
  }

  startOf(segment: S): number {
    return this.#starts.get(segment) ?? 0;
  }

  whole(segment: S): Stretch {
    const from = this.startOf(segment);
    return this.trim({ from, to: from + segment.data.length });
  }

  trim({ from, to }: Stretch): Stretch {
    const text = this.text.slice(from, to).trimEnd();
    return { from: from + text.length - text.trimStart().length, to: from + text.length };
  }

  /** The index of the segment at an offset of the reading, or of the next one. */
  indexAt(offset: number): number {
    return bisect(this.segments, (segment) => this.startOf(segment) + segment.data.length > offset);
  }

  /** What a stretch holds, by offsets in each segment. A text passes over attributes. */
  parts({ from, to }: Stretch): Part<S>[] {
    const parts = this.segments
      .slice(this.indexAt(from), this.indexAt(to - 1) + 1)
      .map((segment) => ({
        segment,
        from: Math.max(from - this.startOf(segment), 0),
        to: Math.min(to - this.startOf(segment), segment.data.length),
      }))
      .filter((part) => part.from < part.to);
    const texts = parts.filter((part) => !part.segment.attribute);
    return texts.length ? texts : parts.slice(0, 1);
  }

  /** A stretch's place and text, without the white space at its ends. */
  value(stretch: Stretch): (Span & { text: string; attribute: string | null }) | null {
    const parts = unveiled(this.parts(stretch));
    const spans = parts.flatMap(({ segment, from, to }) => {
      const text = segment.data.slice(from, to).trimEnd();
      if (!text) return [];
      const start = sourceOffset(segment, from + text.length - text.trimStart().length, "start");
      return { start, end: sourceOffset(segment, from + text.length, "end") };
    });
    const texts = parts.map(
      ({ segment, from, to }) =>
        (segment.spaced ? " " : "") + (segment.decode ?? String)(segment.data.slice(from, to)),
    );
    const text = collapse(texts.join(""));
    if (!text) return null;
    return {
      start: spans.reduce((least, span) => Math.min(least, span.start), Number.POSITIVE_INFINITY),
      end: spans.reduce((most, span) => Math.max(most, span.end), 0),
      text,
      attribute: parts[0]?.segment.attribute ?? null,
    };
  }

  /** What a span of the source covers, in the order of the source. */
  locate({ start, end }: Span): Part<S>[] {
    const parts: Part<S>[] = [];
    const first = bisect(this.#runs, ({ run }) => run.end > start);
    const last = bisect(this.#runs, ({ run }) => run.start >= end);
    for (const { run, segment } of this.#runs.slice(first, last)) {
      const at = (point: number) => advance(segment.data, run.from, point - run.start);
      const from = run.copied && start > run.start ? at(start) : run.from;
      const to = run.copied && end < run.end ? at(end) : run.to;
      const previous = parts.at(-1);
      if (previous?.segment === segment) previous.to = to;
      else parts.push({ segment, from, to });
    }
    return parts;
  }

  /** The place in the source of the character at an offset of the reading. */
  pointAt(offset: number): number | null {
    const segment = this.segments[this.indexAt(offset)];
    if (!segment) return null;
    return sourceOffset(segment, Math.max(offset - this.startOf(segment), 0), "start");
  }
}
