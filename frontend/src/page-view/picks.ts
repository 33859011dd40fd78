import { legible } from "../kit/format";
import type { Stretch } from "./reading";
import { choiceOf, type Surface } from "./surface";
import type { Choice, Mark, PagePick } from "./types";

function smallestAt(marks: readonly Mark[], point: number | null): Mark | undefined {
  if (point === null) return undefined;
  return marks
    .filter(({ start, end }) => start <= point && point < end)
    .sort((a, b) => a.end - a.start - (b.end - b.start))[0];
}

/** The mark on a character, or else on an attribute of an element around it. */
export function markAt(surface: Surface, marks: readonly Mark[], offset: number): Mark | null {
  const direct = smallestAt(marks, surface.reading.pointAt(offset));
  if (direct || !marks.length) return direct ?? null;
  const attributes = surface.around(offset).filter(({ kind }) => kind !== "text");
  const within = ({ start, end }: Choice) => marks.find((m) => start <= m.start && m.end <= end);
  return attributes.map(within).find(Boolean) ?? null;
}

function markedPart({ reading }: Surface, mark: Mark | null): Choice | null {
  const parts = mark ? reading.locate(mark) : [];
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last) return null;
  const from = reading.startOf(first.segment) + first.from;
  const to = reading.startOf(last.segment) + last.to;
  return choiceOf(reading, { from, to }, "selection", "Marked part");
}

export function pickOf(
  surface: Surface,
  marks: readonly Mark[],
  stretch: Stretch,
  kind: "text" | "selection",
  offset = surface.reading.trim(stretch).from,
): PagePick | null {
  const { reading } = surface;
  const choice = choiceOf(reading, stretch, kind, kind === "text" ? "Text" : "Selection");
  const rect = choice && surface.rect(choice);
  if (!choice || !rect) return null;
  const mark = markAt(surface, marks, offset);
  const segment = reading.segments[reading.indexAt(offset)];
  const run = segment && choiceOf(reading, reading.whole(segment), "text", "Text");
  const others = [run, ...surface.around(offset), markedPart(surface, mark)];
  const alternatives: Choice[] = [];
  for (const other of others) {
    // The nearest place that gives a value is the one to take it from.
    const isSame = ({ text, label }: Choice) =>
      legible(text) === legible(other?.text ?? "") && (label === other?.label || !isAttribute);
    const isAttribute = other?.kind !== "text" && other?.kind !== "selection";
    if (other?.text && ![choice, ...alternatives].some(isSame)) alternatives.push(other);
  }
  return { ...choice, markId: mark?.id ?? null, rect, alternatives };
}
