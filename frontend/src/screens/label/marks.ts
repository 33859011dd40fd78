import { colourOf, NO_FIELD_COLOUR } from "../../kit/FieldTag";
import { legible } from "../../kit/format";
import type { Mark } from "../../page-view";
import type { Extraction, Group, GroupValue, Witness } from "./api";
import { valuesIn } from "./doubts";
import { titleOf } from "./groups";
import { placeOf, type Spot } from "./Spotlight";

export interface ValueMark extends Mark {
  group: string;
  place: string;
  labelled: boolean;
  /** What another witness says of a field. It shows only while it is itself pointed at. */
  isAside?: boolean;
}

const idOf = ({ group, span }: GroupValue) => `${group}@${span.start}`;

function markOf(page: number, value: GroupValue, label: string, colour: string): ValueMark {
  const { start, end } = value.span;
  const place = placeOf(page, start);
  return { start, end, id: idOf(value), group: value.group, place, labelled: false, colour, label };
}

/** A grey mark for each value of each group. A page may have thousands. */
export function greyMarks(page: number, values: GroupValue[], groups: Group[]): ValueMark[] {
  const titles = new Map(groups.map((each) => [each.name, legible(titleOf(each))]));
  const marks = values.map((each) =>
    markOf(page, each, titles.get(each.group) ?? "", NO_FIELD_COLOUR),
  );
  return [...new Map(marks.map((mark) => [mark.id, mark])).values()];
}

/** A mark for each value on a page: in its field's colour, or the grey one if it has no field. */
export function marksOf(
  page: Extraction,
  grey: ValueMark[],
  witnesses: Witness[],
  fieldNames: readonly string[],
): ValueMark[] {
  const marks = new Map<string, ValueMark>();
  function add(value: GroupValue, field: string, more: Partial<ValueMark>) {
    const mark = markOf(page.page, value, field, colourOf(fieldNames, field));
    if (more.isAside && marks.has(mark.id)) return;
    const key = marks.has(mark.id) ? `${mark.id} ${field}` : mark.id;
    marks.set(key, { ...mark, labelled: !more.isAside, ...more });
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
  return [...marks.values(), ...grey.filter(({ id }) => !marks.has(id))];
}

/** The marks that a spot means. A value of another page stands for its group. */
export function marksAt(marks: ValueMark[], spot: Spot | null): ValueMark[] {
  const ofGroups = marks.filter((mark) => spot?.groups.includes(mark.group));
  const exact = ofGroups.filter((mark) => mark.place === spot?.place);
  return exact.length ? exact : ofGroups.filter((mark) => !mark.isAside);
}
