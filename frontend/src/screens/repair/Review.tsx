import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { count, number } from "../../kit/format";
import { Split } from "../../kit/Split";
import { useAction } from "../../kit/useAction";
import { Can, useCan } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { navigate, tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { STATUS_TONES } from "../label/StatusBadge";
import { STATUSES } from "../runs/badges";
import { ApproveDialog } from "./Approve";
import { discardRepair, getRepairedPage, leaveEmpty, type Proposal, takeToDraft } from "./api";
import { ChangedPage } from "./ChangedPage";
import { Placements } from "./Placements";

interface Props {
  proposal: Proposal;
  onChanged: () => Promise<void>;
}

/** What became of each field, beside a changed page with the fields marked in it. */
export function Review({ proposal, onChanged }: Props) {
  const { pageSet, reloadPageSet } = usePageSet();
  const [field, setField] = useState<string>();
  const [approving, setApproving] = useState(false);
  const [correct, busy] = useAction(async () => {
    await takeToDraft(pageSet.id, proposal.id);
    const [{ results }] = await Promise.all([getRepairedPage(pageSet.id, 0), reloadPageSet()]);
    navigate(tabAddress(pageSet, "label", results[0]?.page));
  });
  const [setEmpty] = useAction((name: string, empty: boolean) =>
    leaveEmpty(pageSet.id, { proposal: proposal.id, field: name, empty }).then(onChanged),
  );
  const canEdit = useCan("edit");
  const emptied = proposal.placements.filter((each) => each.left_empty).map((each) => each.field);
  const lost = proposal.placements.filter(({ outcome }) => outcome === "lost");

  return (
    <div class="pane fill">
      <div class="bar">
        <h2>Repair of version {proposal.version_number}</h2>
        <span class="badge warn">Waits for approval</span>
        <span class="muted clip">
          From {count(proposal.after.pages, "changed page")}
          {proposal.run_number !== null && ` of run ${proposal.run_number}`}
        </span>
        <span class="push" />
        <Can ability="edit">
          <Confirm
            action="Discard"
            subject="this repair"
            onConfirm={() => discardRepair(pageSet.id).then(reloadPageSet).then(onChanged)}
          >
            {proposal.in_draft
              ? "The draft goes back to what it was before the repair. Undo in Label brings your corrections back."
              : `Version ${proposal.version_number} and the draft stay as they are.`}
          </Confirm>
          <button
            type="button"
            class="button"
            title="Make the repair the draft, and point at what it got wrong. Then approve it here."
            disabled={busy}
            onClick={correct}
          >
            Correct in Label
          </button>
          <button type="button" class="button primary" onClick={() => setApproving(true)}>
            Approve
          </button>
        </Can>
      </div>
      {proposal.in_draft ? (
        <Banner>
          This repair is being corrected in the draft. The page shows what the draft gives, and
          approving publishes the draft. The list of fields is as it was proposed.
        </Banner>
      ) : (
        lost.length > 0 && (
          <Banner tone="warn">
            <strong>Could not place {lost.map((each) => each.field).join(", ")}.</strong>{" "}
            {canEdit &&
              `If the site still shows ${lost.length > 1 ? "them" : "it"}, point there with “Correct in Label”.`}
          </Banner>
        )
      )}
      <Split label="Width of the fields" initial={48}>
        <section class="pane repair-fields" aria-label="Fields">
          <div class="bar">
            <Counts title={`Version ${proposal.version_number}`} counts={proposal.before} />
            <Counts title="Repaired" counts={proposal.after} />
          </div>
          <Placements
            placements={proposal.placements}
            active={field}
            onChoose={setField}
            onEmpty={canEdit && !proposal.in_draft ? setEmpty : undefined}
          />
        </section>
        <ChangedPage active={field} emptied={emptied} />
      </Split>
      {approving && <ApproveDialog proposal={proposal} onClose={() => setApproving(false)} />}
    </div>
  );
}

function Counts({ title, counts }: { title: string; counts: Proposal["after"] }) {
  return (
    <span class="row repair-counts">
      <strong>{title}:</strong>
      {count(counts.records, "record")}
      {STATUSES.filter((status) => counts[status]).map((status) => (
        <span key={status} class={`badge ${STATUS_TONES[status]}`}>
          {number(counts[status])} {status}
        </span>
      ))}
    </span>
  );
}
