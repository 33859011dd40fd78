import type { Schemas } from "../../api/types";
import { own } from "../../kit/own";
import type { Doubt, Extraction, Value } from "./api";

/** A doubt, as the screen finds it again after the records have been read anew. */
export type DoubtPlace = Schemas["DoubtPlace"];

export function isAt(place: DoubtPlace | null, other: DoubtPlace): boolean {
  return place?.page === other.page && place.field === other.field && place.record === other.record;
}

/** The doubt about a cell. It may be about its whole column on the page. */
export function doubtAt({ doubts }: Extraction, field: string, record: number): Doubt | undefined {
  const about = (at: number | null) => doubts.find((d) => d.field === field && d.record === at);
  return about(record) ?? about(null);
}

export function valuesIn({ records }: Extraction, { field, record }: Doubt): Value[] {
  const doubted = record === null ? records : records.slice(record, record + 1);
  return doubted.flatMap((each) => own(each, field) ?? []);
}

/** Doubts of one kind about whole columns, or about a whole row, are one question, and one answer settles them. */
export function questionsOf(doubts: Doubt[]): [Doubt, ...Doubt[]][] {
  const questions = new Map<string | number, [Doubt, ...Doubt[]]>();
  doubts.forEach((doubt, index) => {
    const isShared = doubt.record === null || doubt.kind === "stray";
    const key = isShared ? `${doubt.kind} ${doubt.record}` : index;
    questions.set(key, [...(questions.get(key) ?? []), doubt] as [Doubt, ...Doubt[]]);
  });
  return [...questions.values()];
}

/** The one after `current` in the set's queue, which starts again at its end. */
export function nextIn(queue: DoubtPlace[], current: DoubtPlace | null): DoubtPlace | undefined {
  return queue[(queue.findIndex((each) => isAt(current, each)) + 1) % queue.length];
}

/** How many values two readings of a list share before they part. */
export function alikeAtStart(one: { text: string }[], other: { text: string }[]): number {
  const parting = one.findIndex(({ text }, at) => text !== other[at]?.text);
  return parting < 0 ? one.length : parting;
}

/** About as many letters as are read before a long text is cut off. */
const CONTEXT = 12;

/**
 * A function that shortens the start of a text, so that readings which differ only far in, as two
 * addresses do, do not look alike.
 */
export function fromDifference(readings: { text: string }[][]): (text: string) => string {
  const texts = readings.map(([value]) => [...(value?.text ?? "")]);
  const [first = []] = texts;
  const differsAt = (at: number) => texts.some((text) => text[at] !== first[at]);
  const shared = [...first, ""].findIndex((_, at) => differsAt(at));
  const start = shared > 3 * CONTEXT ? first.slice(0, shared - CONTEXT).join("") : "";
  return (text) => (start && text.startsWith(start) ? `…${text.slice(start.length)}` : text);
}
