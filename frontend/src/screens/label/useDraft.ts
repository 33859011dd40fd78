import { useRef } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { own } from "../../kit/own";
import { notifyError } from "../../kit/toasts";
import { usePageSet, useProject } from "../../shell/scopes";
import { type DraftInput, editDraft } from "./api";

export type EditDraft = (change: (draft: Draft) => DraftInput) => void;

export function fieldsByGroup(labels: Draft["labels"]): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const [field, groups] of Object.entries(labels)) {
    for (const group of groups) fields.set(group, [...(fields.get(group) ?? []), field]);
  }
  return fields;
}

export function withLabel(labels: Draft["labels"], group: string, field: string, wanted: boolean) {
  const others = (own(labels, field) ?? []).filter((name) => name !== group);
  return { ...labels, [field]: wanted ? [...others, group] : others };
}

/** The page set's draft. Edits are sent one after another, each made on the answer to the last. */
export function useDraft() {
  const { pageSet, jobStamp } = usePageSet();
  const { fields, reloadProject } = useProject();
  const draft = useResource(() => api.drafts.get(pageSet.id), [jobStamp, fields.length]);
  const latest = useRef(draft.data);
  latest.current = draft.data;
  const queue = useRef(Promise.resolve());

  async function send(change: Parameters<EditDraft>[0]) {
    const before = latest.current;
    if (!before) return;
    const edit = change(before);
    latest.current = await editDraft(pageSet.id, { ...edit, revision: before.revision });
    draft.set(latest.current);
    const known = new Set(fields.map((field) => field.name));
    if (Object.keys(edit.labels ?? {}).some((name) => !known.has(name))) await reloadProject();
  }

  const edit: EditDraft = (change) => {
    queue.current = queue.current
      .then(() => send(change))
      .catch((error) => {
        notifyError(error);
        return draft.reload();
      });
  };

  return [draft, edit] as const;
}
