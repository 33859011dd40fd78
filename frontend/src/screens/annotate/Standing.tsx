/** Where an annotation stands: saved or not, confirmed or not, and what the team says. */

import { useState } from "preact/hooks";
import { useIsAway } from "../../api/connection";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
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

export function SaveState({ state: { now, isSaving } }: { state: SheetState }) {
  const isAway = useIsAway();
  const isSuggested = now.sheet.absent.length || now.sheet.entries.some((entry) => entry.size);
  return (
    <span class="row" role="status">
      {now.trouble || (isSaving && isAway) ? (
        <span class="badge danger">Not saved</span>
      ) : isSaving ? (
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

export function Byline({ annotation }: { annotation: api.Annotation }) {
  const { author, edited_by, state, reviewer } = annotation;
  return (
    <span class="muted clip fill">
      By {author ?? "a former member"}
      {edited_by && `, edited by ${edited_by}`}
      {state === "approved" && reviewer && `, approved by ${reviewer}`}
    </span>
  );
}

export const ownOpinion = (work: api.Work) =>
  work.opinions.find(({ author, settled }) => author === session().user && !settled);

interface Props {
  state: SheetState;
  kind: api.Kind;
  onTurn: (kind: api.Kind) => void;
}

export function Notices({ work: loaded, ...props }: Props & { work: api.Work }) {
  const { pageSet } = usePageSet();
  const { state, kind, onTurn } = props;
  const { stored, trouble } = state.now;
  const [first] = useState(stored.revision);
  const isChanged =
    loaded.opinions.length + Number(kind === "opinion") > 0 && stored.revision !== first;
  const latest = useResource(
    async () => (isChanged ? api.getWork(loaded.page) : loaded),
    [stored.revision],
  );
  const work = latest.data ?? loaded;
  const own = ownOpinion(work);
  const differing = work.opinions.filter(({ differences, settled }) => differences && !settled);
  const isOthers = work.assignee && work.assignee !== session().user && !stored.revision;
  const turn = (to: api.Kind, caption: string) => (
    <button type="button" class="button" onClick={async () => (await state.flush()) && onTurn(to)}>
      {caption}
    </button>
  );
  return (
    <>
      {trouble && <Failure {...props} trouble={trouble} />}
      {stored.comment && (
        <Banner tone={stored.state === "returned" ? "warn" : "info"}>
          <strong>{stored.reviewer ?? "An editor"} wrote:</strong> {stored.comment}
        </Banner>
      )}
      {kind === "opinion" &&
        (own?.compared ? (
          <Banner action={turn("annotation", "Show the annotation")}>
            This is your second opinion. It has been compared, so edits no longer change the
            agreement.
          </Banner>
        ) : work.state || work.assignee ? (
          <Banner>
            This is your second opinion. The annotation of {work.author ?? work.assignee} shows once
            you have both confirmed.
          </Banner>
        ) : (
          <Banner tone="warn" action={turn("annotation", "Annotate the page")}>
            This is your second opinion, but nobody annotates this page, so it is not scored.
          </Banner>
        ))}
      {kind === "annotation" && own && (
        <Banner action={turn("opinion", "Show mine")}>
          This is the page's annotation, not your second opinion.
        </Banner>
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

function Failure({ state, kind, onTurn, trouble }: Props & { trouble: Trouble }) {
  const { message, theirs, isGone } = trouble;
  const [keepBoth, busy] = useAction(async (stored: api.Annotation) => {
    await api.save("opinion", stored.page, inputFrom(state.now.sheet));
    state.refresh(stored);
    onTurn("opinion");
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
        {isGone && <a href="/">Go to your projects</a>}
        {!theirs && !isGone && button("Try again", state.flush)}
        {theirs && button("Load theirs", () => state.adopt(theirs))}
        {theirs && button("Replace it with mine", () => state.overwrite(theirs))}
        {theirs && isOthers && button("Keep mine as a second opinion", () => keepBoth(theirs))}
      </div>
    </Banner>
  );
}
