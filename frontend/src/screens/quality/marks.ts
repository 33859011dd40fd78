import type { Mark, Span } from "../../page-view";
import type { PlacedMismatch } from "./api";

const COLOURS = { expected: "#1fa971", extracted: "#e5484d" };

type Placed = Pick<PlacedMismatch, "index" | "field" | "expected_at" | "extracted_at">;

export function spanOf(anchor: number[] | null): Span | undefined {
  const [start, end] = anchor ?? [];
  return start === undefined || end === undefined ? undefined : { start, end };
}

/** Where the two sides overlap, the shorter is marked whole and the longer only beyond it. */
export function marksOf(error: Placed): Mark[] {
  const marks = (["expected", "extracted"] as const).flatMap((side) => {
    const span = spanOf(error[`${side}_at`]);
    const look = { id: String(error.index), colour: COLOURS[side] };
    return span ? { ...span, ...look, label: `${side} ${error.field}` } : [];
  });
  const [short, long] = marks.toSorted((a, b) => a.end - a.start - (b.end - b.start));
  if (!short || !long || short.end <= long.start || long.end <= short.start) return marks;
  const beyond = [
    { ...long, end: short.start, label: "" },
    { ...long, start: short.end, label: "" },
  ];
  return [short, ...beyond.filter(({ start, end }) => start < end)];
}
