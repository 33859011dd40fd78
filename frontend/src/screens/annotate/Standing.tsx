/** Where an annotation stands: saved or not, confirmed or not, and what the team says. */
import { useContext } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { FieldNames } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { useAction } from "../../kit/useAction";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { session } from "../../shell/session";
import * as api from "./api";
import { inputFrom } from "./sheet";
import type { SheetState, Trouble } from "./useSheet";

const STATES = {
  started: ["warn", "Not confirmed"],
  confirmed: ["good", "Confirmed"],
  approved: ["good", "Approved"],
  returned: ["danger", "Returned"],
};

export function StateBadge({ state }: { state: api.Work["state"] }) {
  const [tone, text] = state ? STATES[state] : ["", "Not annotated"];
  return <span class={`badge ${tone}`}>{text}</span>;
}

export function SaveState({ state: { now } }: { state: SheetState }) {
  const isSuggested = now.sheet.absent.length || now.sheet.entries.some((entry) => entry.size);
  return (
    <span class="row" role="status">
      {now.trouble ? (
        <span class="badge danger">Not saved</span>
      ) : now.unsaved ? (
        <span class="badge">Saving…</span>
      ) : (
        <StateBadge state={now.stored.state ?? (isSuggested ? "started" : null)} />
      )}
    </span>
  );
}

export function settleAddress(pageSet: { id: number; project: number }, page: number, id: number) {
  return `${tabAddress(pageSet, "annotate", page)}&opinion=${id}`;
}

export function Notices({
  state,
  kind,
  work,
}: {
  state: SheetState;
  kind: api.Kind;
  work: api.Work;
}) {
  const { pageSet } = usePageSet();
  const { stored, trouble } = state.now;
  const differing = work.opinions.filter(({ differences, settled }) => differences && !settled);
  const isOthers = work.assignee && work.assignee !== session().user && !stored.revision;
  return (
    <>
      {trouble && <Failure state={state} kind={kind} trouble={trouble} />}
      {stored.comment && (
        <Banner tone={stored.state === "returned" ? "warn" : "info"}>
          <strong>{stored.reviewer ?? "An editor"} wrote:</strong> {stored.comment}
        </Banner>
      )}
      {kind === "opinion" && (
        <Banner>This is your second opinion. It is compared with someone else's annotation.</Banner>
      )}
      {kind === "annotation" && isOthers && (
        <Banner>This page is assigned to {work.assignee}.</Banner>
      )}
      {kind === "annotation" &&
        differing.map(({ id, author, differences }) => (
          <Banner key={id} tone="warn">
            The second opinion of {author} has{" "}
            <a href={settleAddress(pageSet, work.page, id)}>
              {count(differences ?? 0, "difference")}
            </a>
            .
          </Banner>
        ))}
    </>
  );
}

function Failure({
  state,
  kind,
  trouble,
}: {
  state: SheetState;
  kind: api.Kind;
  trouble: Trouble;
}) {
  const fields = useContext(FieldNames);
  const { message, theirs } = trouble;
  const [keepBoth, busy] = useAction(async (stored: api.Annotation) => {
    await api.save("opinion", stored.page, { ...inputFrom(state.now.sheet, fields), revision: 0 });
    state.adopt(stored);
  });
  const button = (name: string, onClick: () => unknown) => (
    <button type="button" class="button" disabled={busy} onClick={onClick}>
      {name}
    </button>
  );
  const isOthers = kind === "annotation" && theirs?.author && theirs.author !== session().user;
  return (
    <Banner tone="danger">
      <p>{message} Your changes are not saved.</p>
      <div class="row wrap remedies">
        {!theirs && button("Try again", state.flush)}
        {theirs && button("Load theirs", () => state.adopt(theirs))}
        {theirs && button("Replace it with mine", () => state.overwrite(theirs))}
        {theirs && isOthers && button("Keep mine as a second opinion", () => keepBoth(theirs))}
      </div>
    </Banner>
  );
}
