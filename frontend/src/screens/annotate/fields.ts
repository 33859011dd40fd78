/**
 * The screen knows a field by its key, which is its id, and not by its name. So an editor can rename
 * a field while someone annotates it.
 */
import { useMemo } from "preact/hooks";
import type { Field } from "../../api/types";
import { useProject } from "../../shell/scopes";

export interface Fields {
  keys: readonly string[];
  nameOf: (key: string) => string;
}

export function fieldsOf(fields: readonly Field[]): Fields {
  const names = new Map(fields.map(({ id, name }) => [String(id), name]));
  return { keys: [...names.keys()], nameOf: (key) => names.get(key) ?? "" };
}

export function useFields(): Fields {
  const { fields } = useProject();
  return useMemo(() => fieldsOf(fields), [fields]);
}

interface Named {
  records: Record<string, unknown>[];
  anchors: Record<string, unknown>[];
  places?: Record<string, unknown>[];
  checked: string[];
  project_fields: Field[];
}

/** An answer of the API, with keys in the place of the names that the fields had at that moment. */
export function byKey<Answer extends Named>(answer: Answer): Answer {
  const keys = new Map(answer.project_fields.map(({ id, name }) => [name, String(id)]));
  const keyed = (rows: Record<string, unknown>[] = []) =>
    rows.map((row) => Object.fromEntries(Object.entries(row).map(([n, v]) => [keys.get(n), v])));
  return {
    ...answer,
    records: keyed(answer.records),
    anchors: keyed(answer.anchors),
    places: keyed(answer.places),
    checked: answer.checked.map((name) => keys.get(name)),
  };
}
