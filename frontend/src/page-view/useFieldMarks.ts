import { useContext, useMemo } from "preact/hooks";
import { colourOf, FieldNames } from "../kit/FieldTag";
import type { Mark, Span } from "./types";

/** A mark for each value, in its field's colour. All marks of a field have its name as their id. */
export function useFieldMarks(values?: readonly { field: string; span: Span }[]): Mark[] {
  const names = useContext(FieldNames);
  return useMemo(
    () =>
      (values ?? []).map(({ field, span }) => ({
        ...span,
        id: field,
        label: field,
        colour: colourOf(names, field),
      })),
    [values, names],
  );
}
