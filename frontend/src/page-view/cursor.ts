/** How the keyboard's cursor, a stretch of the reading, moves. */
import type { Reading, Stretch } from "./reading";

/** A character reference, a number, a word, one ideograph, or any other sign. */
const WORD = /&#?\w+;|\d+(?:[.,]\d+)*|\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{M}])+|\S/gu;
/** Enough of the reading on either side of the cursor to hold the next word. */
const REACH = 2000;
export const MOST_MATCHES = 1000;

export type Direction = 1 | -1;

/** The next value that `accept`s, going on from the cursor, or from the edge of the page. */
export function nextValue(
  reading: Reading,
  cursor: Stretch | null,
  direction: Direction,
  accept: (stretch: Stretch) => boolean,
): Stretch | null {
  const edge = direction > 0 ? -1 : reading.segments.length;
  let index = cursor ? reading.indexAt(direction > 0 ? cursor.to - 1 : cursor.from) : edge;
  for (;;) {
    index += direction;
    const segment = reading.segments[index];
    if (!segment) return null;
    const stretch = reading.whole(segment);
    if (accept(stretch)) return stretch;
  }
}

function words(reading: Reading, from: number, to: number): Stretch[] {
  const start = Math.max(from, 0);
  return Array.from(reading.text.slice(start, to).matchAll(WORD), (match) => ({
    from: start + match.index,
    to: start + match.index + match[0].length,
  }));
}

/** Narrow several words to the first or last of them; from one word, go to its neighbour. */
export function nextWord(reading: Reading, { from, to }: Stretch, direction: Direction) {
  const own = words(reading, from, to);
  if (own.length > 1) return own.at(direction > 0 ? 0 : -1);
  return direction > 0
    ? words(reading, to, to + REACH)[0]
    : words(reading, from - REACH, from).at(-1);
}

/** Move the cursor's end by a word. */
export function resize(reading: Reading, { from, to }: Stretch, direction: Direction) {
  const last = direction > 0 ? words(reading, to, to + REACH)[0] : words(reading, from, to).at(-2);
  return last && { from, to: last.to };
}

/** Where a text occurs, whatever its letter case and white space. */
export function find(reading: Reading, query: string): Stretch[] {
  const escaped = query.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  if (!escaped) return [];
  const matches: Stretch[] = [];
  for (const match of reading.text.matchAll(new RegExp(escaped.replace(/\s+/g, "\\s+"), "giu"))) {
    matches.push({ from: match.index, to: match.index + match[0].length });
    if (matches.length === MOST_MATCHES) break;
  }
  return matches;
}
