import type { Schemas } from "../../api/types";
import { own } from "../../kit/own";
import type { Doubt, Extraction, Value } from "./api";

/** A doubt, as the screen finds it again after the records have been read anew. */
export type DoubtPlace = Schemas["DoubtPlace"];

export function isAt(place: DoubtPlace | null, other: DoubtPlace): boolean {
  return place?.page === other.page && place.field === other.field && place.record === other.record;
}

/** The doubt about a cell. One about the whole page's column shows in its first record. */
export function doubtAt({ doubts }: Extraction, field: string, record: number): Doubt | undefined {
  return doubts.find((doubt) => doubt.field === field && (doubt.record ?? 0) === record);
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
