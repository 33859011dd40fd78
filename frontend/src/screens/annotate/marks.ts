import { colourOf } from "../../kit/FieldTag";
import type { Mark, PagePick, Span } from "../../page-view";
import type { Fields } from "./fields";
import { placeOf, type Sheet, valuesOf } from "./sheet";

/** What the editor and the page beside it tell each other. */
export interface PageLink {
  pick: PagePick | null;
  onPick: (pick: PagePick | null) => void;
  onMarks: (marks: Mark[], stressed: Mark[]) => void;
  onShow: (span: Span | null) => void;
}

/** A mark's id is its record's index. */
export function marksOf({ entries }: Sheet, { keys, nameOf }: Fields): Mark[] {
  return entries.flatMap((entry, index) =>
    keys.flatMap((field) => {
      const look = { id: String(index), colour: colourOf(keys, field), label: nameOf(field) };
      const places = valuesOf(entry, field).flatMap((value) => placeOf(value) ?? []);
      return places.map((place) => ({ ...place, ...look }));
    }),
  );
}

export const marksIn = (marks: Mark[], record: number | null) =>
  marks.filter(({ id }) => id === String(record));

/** Where to look for a record. Its first value may be a heading that all records share. */
export function middleOf(marks: Mark[], record: number | null): Span | null {
  const own = marksIn(marks, record).toSorted((a, b) => a.start - b.start);
  return own[Math.floor(own.length / 2)] ?? null;
}
