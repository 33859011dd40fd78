import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { count } from "../../kit/format";
import { notifyError } from "../../kit/toasts";
import { navigate, tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { runAddress } from "../runs/address";
import { startRun } from "../runs/api";
import { Note, PublishingDialog } from "../versions/following";
import { approveRepair, type Proposal } from "./api";

export function ApproveDialog({ proposal, onClose }: { proposal: Proposal; onClose: () => void }) {
  const { pageSet, reloadPageSet } = usePageSet();
  const [note, setNote] = useState("");
  const [keepOld, setKeepOld] = useState(proposal.confused === 0);
  const [rerun, setRerun] = useState(proposal.run !== null);
  const unsure = proposal.placements.filter(
    (each) => !each.left_empty && (each.doubtful || each.outcome === "lost"),
  );

  async function onPublished() {
    const batch = proposal.batch ?? undefined;
    const run = rerun && (await startRun(pageSet.id, { batch }).catch(notifyError));
    await reloadPageSet();
    navigate(run ? runAddress(pageSet.project, run) : tabAddress(pageSet, "versions"));
  }

  return (
    <PublishingDialog
      title={`Publish the repair as version ${proposal.version_number + 1}`}
      action="Publish"
      send={(accept_worse) =>
        approveRepair(pageSet.id, { proposal: proposal.id, note, keep_old: keepOld, accept_worse })
      }
      choices={[keepOld]}
      ifWorse={!keepOld && <p>Pages of the old design are no longer read.</p>}
      onPublished={onPublished}
      onClose={onClose}
    >
      <p class="muted">
        The changed pages join the baseline.{" "}
        {proposal.in_draft
          ? "The draft is published, with your corrections."
          : "The draft is repaired too, and keeps any work that is not published yet."}
      </p>
      {unsure.length > 0 && !proposal.in_draft && (
        <Banner tone="warn">
          These may be wrong or empty on the changed pages:{" "}
          {unsure.map((each) => each.field).join(", ")}.
        </Banner>
      )}
      <Note hint="What changed on the site" value={note} onInput={setNote} />
      <label class="row">
        <input type="checkbox" checked={keepOld} onChange={() => setKeepOld(!keepOld)} />
        Go on reading the old design too
      </label>
      {keepOld && proposal.confused > 0 && (
        <Banner tone="warn">
          The designs are too alike to tell apart: in a trial, {count(proposal.confused, "page")}{" "}
          got the wrong one.
        </Banner>
      )}
      {proposal.run_number !== null && (
        <label class="row">
          <input type="checkbox" checked={rerun} onChange={() => setRerun(!rerun)} />
          Run it on the pages of run {proposal.run_number}
        </label>
      )}
    </PublishingDialog>
  );
}
