import { useEffect, useRef, useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Draft, Field } from "../../api/types";
import { useResource } from "../../api/useResource";
import { own } from "../../kit/own";
import { notifyError } from "../../kit/toasts";
import { usePageSet, useProject } from "../../shell/scopes";
import {
  type Answer,
  type DraftInput,
  editDraft,
  type Picked,
  sendAnswer,
  sendPick,
  travel,
  type Way,
} from "./api";

export type EditDraft = (change: (draft: Draft) => DraftInput) => void;

/** An undo or redo that was not made, as the step is someone else's. */
interface OthersStep {
  way: Way;
  message: string;
  /** Makes it all the same. */
  insist: () => void;
  dismiss: () => void;
}

export interface Editing {
  edit: EditDraft;
  pick: (page: number, picked: Picked) => void;
  answer: (answer: Answer) => Promise<void>;
  /** Unlike the others, it leaves its failure for the caller to show. */
  submit: (changes: DraftInput) => Promise<void>;
  undo: () => void;
  redo: () => void;
  othersStep?: OthersStep;
  /** The fields that the last change created, and gave the type that their values have. */
  typed: Field[];
}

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

/** The page set's draft. Changes are sent one after another, each made on the answer to the last. */
export function useDraft() {
  const { pageSet, jobStamp, reloadPageSet } = usePageSet();
  const { setFields } = useProject();
  const draft = useResource(() => api.drafts.get(pageSet.id), [jobStamp]);
  useEffect(() => draft.data && setFields(draft.data.project_fields), [draft.data]);
  const latest = useRef(draft.data);
  latest.current = draft.data;
  const [typed, setTyped] = useState<Field[]>([]);
  const queue = useRef<Promise<unknown>>(Promise.resolve());

  function inTurn(send: (before: Draft) => Promise<Draft> | undefined): Promise<void> {
    const done = queue.current.then(async () => {
      const before = latest.current;
      const after = before && (await send(before));
      if (!after) return;
      latest.current = after;
      draft.set(after);
      setFields(after.project_fields);
      const known = new Set(before.project_fields.map(({ id }) => id));
      setTyped(after.project_fields.filter(({ id, type }) => !known.has(id) && type !== "text"));
      if (JSON.stringify(after.settings) !== JSON.stringify(before.settings)) reloadPageSet();
    });
    queue.current = done.catch(draft.reload);
    return done;
  }

  const patch = (change: (draft: Draft) => DraftInput) =>
    inTurn((before) => editDraft(pageSet.id, { ...change(before), revision: before.revision }));

  const [refused, setRefused] = useState<OthersStep & { revision: number }>();
  const step = (way: Way) => () => {
    let revision = 0;
    const dismiss = () => setRefused(undefined);
    function insist() {
      dismiss();
      inTurn(() => travel(pageSet.id, way, { revision, anyones: true })).catch(notifyError);
    }
    inTurn((before) => {
      revision = before.revision;
      return before[way] ? travel(pageSet.id, way, { revision }) : undefined;
    }).catch((error) => {
      if (error.cause !== "not_yours") notifyError(error);
      else setRefused({ way, revision, message: error.message, insist, dismiss });
    });
  };

  const editing: Editing = {
    edit: (change) => patch(change).catch(notifyError),
    pick: (page, picked) =>
      inTurn(({ revision }) => sendPick(pageSet.id, { ...picked, page, revision })).catch(
        notifyError,
      ),
    answer: (answer) =>
      inTurn(({ revision }) => sendAnswer(pageSet.id, { ...answer, revision })).catch(notifyError),
    submit: (changes) => patch(() => changes),
    undo: step("undo"),
    redo: step("redo"),
    othersStep: refused?.revision === draft.data?.revision ? refused : undefined,
    typed,
  };
  return [draft, editing] as const;
}
