import { colourOf } from "../../kit/FieldTag";
import { legible } from "../../kit/format";
import type { Mark } from "../../page-view";
import type { Extraction, GroupValue, Witness } from "./api";
import { valuesIn } from "./doubts";
import { placeOf, type Spot } from "./Spotlight";

export interface ValueMark extends Mark {
  group: string;
  place: string;
  labelled: boolean;
  /** What another witness says of a field. It shows only while it is itself pointed at. */
  isAside?: boolean;
}

/** A mark for each value on a page: in its field's colour, or grey if it has no field. */
export function marksOf(
  page: Extraction,
  values: GroupValue[],
  witnesses: Witness[],
  fieldNames: readonly string[],
  titles: ReadonlyMap<string, string>,
): ValueMark[] {
  const marks = new Map<string, ValueMark>();
  function add({ group, span }: GroupValue, field?: string, more: Partial<ValueMark> = {}) {
    const id = `${group}@${span.start}`;
    const labelled = field !== undefined && !more.isAside;
    if (!labelled && marks.has(id)) return;
    marks.set(marks.has(id) ? `${id} ${field}` : id, {
      ...span,
      id,
      group,
      place: placeOf(page.page, span.start),
      labelled,
      colour: colourOf(fieldNames, field),
      label: field ?? legible(titles.get(group) ?? ""),
      ...more,
    });
  }
  const doubted = new Set(page.doubts.flatMap((doubt) => valuesIn(page, doubt)));
  for (const [column, cell] of page.records.flatMap((record) => Object.entries(record))) {
    if (!fieldNames.includes(column)) continue;
    for (const value of cell) {
      add(value, column, doubted.has(value) ? { isDoubted: true, label: `${column}?` } : {});
    }
  }
  for (const { field, alternatives } of page.doubts) {
    const other = { isAside: true, label: `${field}: other reading` };
    for (const value of alternatives.flat()) add(value, field, other);
  }
  for (const { field, values } of witnesses) {
    for (const value of values) add(value, field, { isAside: true, label: `${field}: witness` });
  }
  for (const value of values) add(value);
  return [...marks.values()];
}

/** The marks that a spot means. A value of another page stands for its group. */
export function marksAt(marks: ValueMark[], spot: Spot | null): ValueMark[] {
  const ofGroups = marks.filter((mark) => spot?.groups.includes(mark.group));
  const exact = ofGroups.filter((mark) => mark.place === spot?.place);
  return exact.length ? exact : ofGroups.filter((mark) => !mark.isAside);
}
