import { useEffect, useState } from "preact/hooks";
import * as api from "../api/endpoints";
import type { Schemas } from "../api/types";
import { Dialog } from "../kit/Dialog";
import { FieldTag } from "../kit/FieldTag";
import { count, percent } from "../kit/format";
import { Icon } from "../kit/Icon";
import { notify, notifyError } from "../kit/toasts";
import { useAction } from "../kit/useAction";
import { useCan } from "./access";
import { usePageSet } from "./scopes";

type Proposal = Schemas["Proposal"];
type Proposed = Schemas["ProposedField"];

/** Starts the job that proposes groups for each field, and then asks which to accept. */
export function LabelFromAnnotations({ look = "" }: { look?: "primary" | "" }) {
  const { pageSet, activeJob, followJob } = usePageSet();
  const canEdit = useCan("edit");
  const [awaited, setAwaited] = useState<number>();
  const [proposal, setProposal] = useState<Proposal | null>(null);
  const [start, busy] = useAction(async () => {
    const job = await api.proposals.start(pageSet.id);
    followJob(job);
    setAwaited(job.id);
  });

  const job = pageSet.latest_job;
  const isReady = job?.id === awaited && job?.state === "succeeded";
  useEffect(() => {
    if (!isReady) return;
    api.proposals.latest(pageSet.id).then((latest) => setProposal(latest.proposal), notifyError);
  }, [isReady]);

  if (!pageSet.annotation_count || !pageSet.has_draft || !canEdit) return null;
  return (
    <>
      <button
        type="button"
        class={`button ${look}`}
        title="Propose, for each annotated field, the groups that hold its values"
        disabled={busy || activeJob !== null}
        onClick={start}
      >
        <Icon name="spark" />
        Label from annotations
      </button>
      {proposal && <Choices proposal={proposal} onClose={() => setProposal(null)} />}
    </>
  );
}

function isNoWorse({ groups, score, current_score }: Proposed): boolean {
  return groups.length > 0 && (score.f1 ?? 0) >= (current_score.f1 ?? 0);
}

function Choices({ proposal, onClose }: { proposal: Proposal; onClose: () => void }) {
  const { pageSet, restamp } = usePageSet();
  const [names, setNames] = useState(proposal.by_field.filter(isNoWorse).map(({ field }) => field));
  const toggle = (name: string) =>
    setNames(names.includes(name) ? names.filter((other) => other !== name) : [...names, name]);

  async function accept() {
    if (!names.length) throw new Error("Tick the fields whose groups you accept.");
    await api.proposals.accept(pageSet.id, { proposal: proposal.id, names });
    restamp();
    notify(`Labelled ${count(names.length, "field")}.`);
  }

  return (
    <Dialog title="Proposed labels" action="Accept" onSubmit={accept} onClose={onClose}>
      <p class="muted">
        Found in {count(proposal.pages, "annotated page")}, on which these scores are taken. A field
        that is not ticked keeps its groups.
      </p>
      <table class="table proposal">
        <thead>
          <tr>
            <th>Field</th>
            <th>Groups</th>
            <th>Values</th>
            <th class="number">F1 now</th>
            <th class="number">Proposed</th>
          </tr>
        </thead>
        <tbody>
          {proposal.by_field.map(({ field, groups, current_groups, samples, ...scores }) => (
            <tr key={field}>
              <th scope="row">
                <label class="row">
                  <input
                    type="checkbox"
                    checked={names.includes(field)}
                    disabled={!groups.length}
                    onChange={() => toggle(field)}
                  />
                  <FieldTag name={field} />
                </label>
              </th>
              <td>
                {current_groups.length > 0 && `${current_groups}` !== `${groups}` && (
                  <span class="muted">{current_groups.join(", ")} → </span>
                )}
                {groups.join(", ") || "none"}
              </td>
              <td class="wide clip muted" title={samples.join("\n")}>
                {groups.length ? samples.join(" · ") : "No group gives its values."}
              </td>
              <td class="number muted">{percent(scores.current_score.f1 ?? 0)}</td>
              <td class="number">{percent(scores.score.f1 ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
