/** A field's numbers over a record's history, and where a chart puts them. */
import { own } from "../../kit/own";
import type { Change } from "./api";

export interface Point {
  time: number;
  /** Null while the record was gone, or had no number. */
  value: number | null;
  shown: string;
}

function numberOf(typed: unknown): number | null {
  const amount = typed && typeof typed === "object" && "amount" in typed ? typed.amount : typed;
  return typeof amount === "number" ? amount : null;
}

/** `history` is newest first, as the API gives it. A point is left out if nothing moved. */
export function seriesOf(history: Change[], field: string): Point[] {
  const points = history.toReversed().map(({ kind, cells, moment }) => {
    const first = kind === "gone" ? undefined : own(cells, field)?.[0];
    return { time: Date.parse(moment), value: numberOf(first?.typed), shown: first?.shown ?? "" };
  });
  return points.filter((point, index) => point.value !== (points[index - 1]?.value ?? null));
}

/** Each point's place, from 0 to 1 across and down. Its value holds until `end`. */
export function laidOut(points: Point[], now: number) {
  const values = points.flatMap(({ value }) => value ?? []);
  const [low, high, start] = [Math.min(...values), Math.max(...values), points[0]?.time ?? now];
  const across = (time: number) => (now > start ? (time - start) / (now - start) : 0);
  return points.flatMap((point, index) => {
    if (point.value === null) return [];
    const next = points[index + 1];
    const y = high > low ? (high - point.value) / (high - low) : 0.5;
    const joins = index > 0 && points[index - 1]?.value !== null;
    return { ...point, x: across(point.time), y, end: next ? across(next.time) : 1, joins };
  });
}
