import type { Annotation, AnnotationInput } from "./api";
/** An annotation as it is typed: a text for each field of each record, with a value a line. */

export type Entry = Record<string, string>;

export interface Typed {
  /** None at all says that the page has no records. */
  entries: Entry[];
  /** The fields that are not to be scored on this page. */
  unchecked: string[];
}

export function typedFrom(
  annotation: Pick<Annotation, "records" | "checked" | "revision">,
  fields: readonly string[],
): Typed {
  if (annotation.revision === 0) return { entries: [{}], unchecked: [] };
  return {
    entries: annotation.records.map((record) =>
      Object.fromEntries(Object.entries(record).map(([name, values]) => [name, values.join("\n")])),
    ),
    unchecked: fields.filter((name) => !annotation.checked.includes(name)),
  };
}

/** What to save. Null if every box is blank, which says nothing about the page. */
export function annotationFrom(typed: Typed, fields: readonly string[]): AnnotationInput | null {
  const records = typed.entries
    .map((entry) =>
      Object.entries(entry)
        .map(([name, text]) => [name, text.split("\n").filter((line) => line.trim())] as const)
        .filter(([, values]) => values.length),
    )
    .filter((pairs) => pairs.length)
    .map((pairs) => Object.fromEntries(pairs));
  if (typed.entries.length && !records.length) return null;
  return { records, checked: fields.filter((name) => !typed.unchecked.includes(name)) };
}
