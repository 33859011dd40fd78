import { colourOf } from "../../kit/FieldTag";
import type { Mark } from "../../page-view";
import type { Extraction, GroupValue } from "./api";
import { placeOf, type Spot } from "./Spotlight";

export interface ValueMark extends Mark {
  group: string;
  place: string;
  labelled: boolean;
}

/** A mark for each value on a page: in its field's colour, or grey if it has no field. */
export function marksOf(
  page: Extraction,
  values: GroupValue[],
  fieldNames: readonly string[],
): ValueMark[] {
  const marks = new Map<string, ValueMark>();
  function add({ group, span }: GroupValue, field?: string) {
    const id = `${group}@${span.start}`;
    if (field === undefined && marks.has(id)) return;
    marks.set(marks.has(id) ? `${id} ${field}` : id, {
      ...span,
      id,
      group,
      place: placeOf(page.page, span.start),
      labelled: field !== undefined,
      colour: colourOf(fieldNames, field),
      label: field ?? group,
    });
  }
  for (const [column, cell] of page.records.flatMap((record) => Object.entries(record))) {
    if (fieldNames.includes(column)) for (const value of cell) add(value, column);
  }
  for (const value of values) add(value);
  return [...marks.values()];
}

/** The marks that a spot means. A value of another page stands for its group. */
export function marksAt(marks: ValueMark[], spot: Spot | null): ValueMark[] {
  const ofGroups = marks.filter((mark) => spot?.groups.includes(mark.group));
  const exact = ofGroups.filter((mark) => mark.place === spot?.place);
  return exact.length ? exact : ofGroups;
}
