/** A page's data as a tree over its lines, which are in pre-order. A line goes by its index. */
import type { DataLine, Span } from "./types";

/** A block with more lines than this starts folded, so that the others stay in sight. */
const LARGE_BLOCK = 300;

export class DataTree {
  readonly lines: readonly DataLine[];
  /** -1 for a line at the top. */
  readonly parents: number[] = [];
  /** For each line, the first one that is not below it. */
  readonly ends: number[];
  #texts?: string[];

  constructor(lines: readonly DataLine[]) {
    this.lines = lines;
    this.ends = lines.map(() => lines.length);
    const open: number[] = [];
    lines.forEach(({ depth }, index) => {
      for (const closed of open.splice(depth)) this.ends[closed] = index;
      this.parents.push(open.at(-1) ?? -1);
      open.push(index);
    });
  }

  size(index: number): number {
    return (this.ends[index] ?? 0) - index - 1;
  }

  largeBlocks(): Set<number> {
    const tops = this.lines.flatMap(({ depth }, index) => (depth === 0 ? [index] : []));
    return new Set(tops.filter((index) => this.size(index) > LARGE_BLOCK));
  }

  ancestors(index: number): number[] {
    const found = [];
    for (let at = this.parents[index] ?? -1; at >= 0; at = this.parents[at] ?? -1) found.push(at);
    return found;
  }

  /** The first line whose value holds the span, or -1. */
  lineAt({ start, end }: Span): number {
    return this.lines.findIndex(({ span }) => span && span.start <= start && end <= span.end);
  }

  /** The lines whose key or value has the text, whatever its letter case. */
  matches(query: string): number[] {
    this.#texts ??= this.lines.map(({ key, text }) => `${key}: ${text}`.toLowerCase());
    const wanted = query.trim().toLowerCase();
    return this.#texts.flatMap((text, index) => (text.includes(wanted) ? [index] : []));
  }

  /** The lines to show. With `matches`, only those, what is below them, and the way to them. */
  rows(folded: ReadonlySet<number>, matches?: number[]): number[] {
    const kept = new Uint8Array(this.lines.length).fill(matches ? 0 : 1);
    for (const match of matches ?? []) {
      if (kept[match]) continue;
      kept.fill(1, match, this.ends[match]);
      for (const above of this.ancestors(match)) kept[above] = 1;
    }
    const rows = [];
    for (let at = 0; at < kept.length; at = folded.has(at) ? (this.ends[at] ?? at + 1) : at + 1) {
      if (kept[at]) rows.push(at);
    }
    return rows;
  }
}
