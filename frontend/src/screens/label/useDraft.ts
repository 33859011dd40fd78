import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Draft, Field } from "../../api/types";
import { useResource } from "../../api/useResource";
import { own } from "../../kit/own";
import { dismissErrors, notifyError } from "../../kit/toasts";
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

type Labels = Draft["labels"];

export interface Editing {
  /** The draft's, with the changes that are on their way to the server. */
  labels: Labels;
  /** Lets groups feed a field as well. */
  name: (groups: string[], field: string) => void;
  /** Lets them feed just that field. */
  rename: (groups: string[], field: string) => void;
  /** Takes them from one field, or from all. */
  unname: (groups: string[], field?: string) => void;
  edit: EditDraft;
  pick: (page: number, picked: Picked) => void;
  answer: (answer: Answer) => Promise<void>;
  /** Unlike the others, it leaves its failure for the caller to show. */
  submit: (changes: DraftInput) => Promise<void>;
  /** Any other request that gives the next draft. Its failure is the caller's too. */
  change: (send: (before: Draft) => Promise<Draft>) => Promise<void>;
  /** From the whole project. It too leaves its failure to the caller. */
  deleteField: (id: number) => Promise<void>;
  /** Whether the draft is still at this revision once the changes on their way are made. */
  staysAt: (revision: number) => Promise<boolean>;
  undo: () => void;
  redo: () => void;
  othersStep?: OthersStep;
  /** The fields that the last change created, and gave the type that their values have. */
  typed: Field[];
  draft?: Draft;
}

export function fieldsByGroup(labels: Draft["labels"]): Map<string, string[]> {
  const fields = new Map<string, string[]>();
  for (const [field, groups] of Object.entries(labels)) {
    for (const group of groups) fields.set(group, [...(fields.get(group) ?? []), field]);
  }
  return fields;
}

function withLabel(labels: Labels, groups: string[], field: string): Labels {
  return { ...labels, [field]: [...new Set([...(own(labels, field) ?? []), ...groups])] };
}

function without(labels: Labels, groups: string[], only?: string): Labels {
  const left = Object.entries(labels).map(([field, some]): [string, string[]] => [
    field,
    some.filter((name) => !groups.includes(name) || field !== (only ?? field)),
  ]);
  return Object.fromEntries(left.filter(([, some]) => some.length));
}

/** The page set's draft. Changes are sent one after another, each made on the answer to the last. */
export function useDraft() {
  const { pageSet, jobStamp, reloadPageSet } = usePageSet();
  const { fields, setFields } = useProject();
  const draft = useResource(() => api.drafts.get(pageSet.id), [jobStamp]);
  useEffect(() => {
    if (draft.data && draft.data.project_fields !== fields) setFields(draft.data.project_fields);
  }, [draft.data]);
  const latest = useRef(draft.data);
  latest.current = draft.data;
  const [typed, setTyped] = useState<Field[]>([]);
  const queue = useRef<Promise<unknown>>(Promise.resolve());

  function inTurn(send: (before: Draft) => Promise<Draft> | undefined): Promise<void> {
    dismissErrors();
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

  const [pending, setPending] = useState<((labels: Labels) => Labels)[]>([]);
  const labels = useMemo(
    () => pending.reduce((now, change) => change(now), draft.data?.labels ?? {}),
    [pending, draft.data],
  );
  function label(change: (labels: Labels) => Labels, input?: DraftInput) {
    setPending((changes) => [...changes, change]);
    patch((before) => input ?? { labels: change(before.labels) })
      .catch(notifyError)
      .finally(() => setPending((changes) => changes.filter((each) => each !== change)));
  }

  const editing: Editing = {
    labels,
    name: (groups, field) => label((now) => withLabel(now, groups, field)),
    rename: (groups, field) =>
      label((now) => withLabel(without(now, groups), groups, field), {
        relabel: { groups, field },
      }),
    unname: (groups, field) => label((now) => without(now, groups, field)),
    edit: (change) => patch(change).catch(notifyError),
    pick: (page, picked) =>
      inTurn(({ revision }) => sendPick(pageSet.id, { ...picked, page, revision })).catch(
        notifyError,
      ),
    answer: (answer) =>
      inTurn(({ revision }) => sendAnswer(pageSet.id, { ...answer, revision })).catch(notifyError),
    submit: (changes) => patch(() => changes),
    change: inTurn,
    deleteField: (id) => inTurn(() => api.fields.remove(id).then(() => api.drafts.get(pageSet.id))),
    staysAt: (revision) => queue.current.then(() => latest.current?.revision === revision),
    undo: step("undo"),
    redo: step("redo"),
    othersStep: refused?.revision === draft.data?.revision ? refused : undefined,
    typed,
    draft: draft.data,
  };
  return [draft, editing] as const;
}
