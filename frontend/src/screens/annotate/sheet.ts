/** An annotation as it is being edited, and as the API has it. Nothing here is changed in place. */
import { own } from "../../kit/own";
import type { Span } from "../../page-view";
import type { Annotation, AnnotationInput, Suggestion } from "./api";

export interface Value {
  text: string;
  /** Where it was picked. Null for one that was typed. */
  anchor: Span | null;
  /** The extractor gave it, and nobody has confirmed it. */
  suggested?: boolean;
}

/** A record's values by field key. */
export type Entry = ReadonlyMap<string, readonly Value[]>;

export interface Sheet {
  /** At least one, which may be blank. */
  entries: readonly Entry[];
  /** The entry that takes the next value. */
  current: number;
  /** Fields that were looked for and are not on the page. One with no word on it is not scored. */
  absent: readonly string[];
  confirmed: boolean;
}

export const BLANK: Sheet = { entries: [new Map()], current: 0, absent: [], confirmed: false };

/** Where the server last found each value. Null if it is not in the page. */
const found = new WeakMap<Value, Span | null>();

export const placeOf = (value: Value) => (found.has(value) ? found.get(value) : value.anchor);
export const isLost = (value: Value) => found.get(value) === null;

export const valuesOf = (entry: Entry | undefined, field: string) =>
  (entry?.get(field) ?? []).filter(({ text }) => text.trim());
export const countOf = (sheet: Sheet, field: string) =>
  sheet.entries.reduce((sum, entry) => sum + valuesOf(entry, field).length, 0);
export const isChecked = (sheet: Sheet, field: string) =>
  sheet.absent.includes(field) || countOf(sheet, field) > 0;
export const filledEntries = (sheet: Sheet, fields: readonly string[]) =>
  sheet.entries.filter((entry) => fields.some((field) => valuesOf(entry, field).length));

const spanOf = (pair?: number[] | null) =>
  pair ? { start: pair[0] ?? 0, end: pair[1] ?? 0 } : null;

export function entriesFrom({ records, anchors }: Suggestion, suggested: boolean): Entry[] {
  return records.map((record, index) => {
    const cells = Object.entries(record).map(([field, texts]) => {
      const spans = own(anchors[index] ?? {}, field);
      const values = texts.map((text, at) => ({ text, anchor: spanOf(spans?.[at]), suggested }));
      return [field, values] as const;
    });
    return new Map(cells);
  });
}

/** Takes note of where the server found the values of the entries that it was sent. */
export function notePlaces(entries: readonly Entry[], places: Annotation["places"]): void {
  entries.forEach((entry, index) => {
    for (const [field, spans] of Object.entries(places[index] ?? {})) {
      for (const [at, value] of valuesOf(entry, field).entries())
        found.set(value, spanOf(spans[at]));
    }
  });
}

export function sheetFrom(annotation: Annotation): Sheet {
  const entries = entriesFrom(annotation, false);
  notePlaces(entries, annotation.places);
  return {
    entries: entries.length ? entries : BLANK.entries,
    current: 0,
    absent: annotation.checked.filter((field) => !entries.some((entry) => entry.has(field))),
    confirmed: annotation.state === "confirmed" || annotation.state === "approved",
  };
}

/** All that the sheet says, even of a field that the screen has not heard of yet. */
export function inputFrom(sheet: Sheet) {
  const named = [...sheet.absent, ...sheet.entries.flatMap((entry) => [...entry.keys()])];
  const fields = [...new Set(named)].sort();
  const checked = fields.filter((field) => isChecked(sheet, field));
  const cells = <Part>(part: (value: Value) => Part) =>
    filledEntries(sheet, fields).map((entry) => {
      const filled = fields.filter((field) => valuesOf(entry, field).length);
      return Object.fromEntries(filled.map((field) => [field, valuesOf(entry, field).map(part)]));
    });
  return {
    records: cells(({ text }) => text),
    anchors: cells(({ anchor }) => anchor && [anchor.start, anchor.end]),
    checked,
    confirmed: sheet.confirmed && checked.length > 0,
  } satisfies AnnotationInput;
}
