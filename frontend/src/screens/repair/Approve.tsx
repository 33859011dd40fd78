import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { notify, notifyError } from "../../kit/toasts";
import { navigate, tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { runAddress } from "../runs/address";
import { startRun } from "../runs/api";
import { approveRepair, type Proposal } from "./api";

export function ApproveDialog({ proposal, onClose }: { proposal: Proposal; onClose: () => void }) {
  const { pageSet, reloadPageSet } = usePageSet();
  const [note, setNote] = useState("");
  const [keepOld, setKeepOld] = useState(proposal.confused === 0);
  const [rerun, setRerun] = useState(proposal.run !== null);
  const [worse, setWorse] = useState(false);
  const unsure = proposal.placements.filter((each) => each.doubtful || each.outcome === "lost");

  async function approve() {
    const body = { proposal: proposal.id, note, keep_old: keepOld, accept_worse: worse };
    const version = await approveRepair(pageSet.id, body).catch((error: Error) => {
      if (error.cause === "scores_worse") setWorse(true);
      throw error;
    });
    notify(`Published version ${version.number}`);
    const batch = proposal.batch ?? undefined;
    const run = rerun && (await startRun(pageSet.id, { batch }).catch(notifyError));
    await reloadPageSet();
    navigate(run ? runAddress(pageSet.project, run) : tabAddress(pageSet, "versions"));
  }

  return (
    <Dialog
      title={`Publish the repair as version ${proposal.version_number + 1}`}
      action={worse ? "Publish anyway" : "Publish"}
      danger={worse}
      onSubmit={approve}
      onClose={onClose}
    >
      <p class="muted">It also becomes the draft, and the changed pages become the baseline.</p>
      {unsure.length > 0 && !proposal.in_draft && (
        <Banner tone="warn">
          These may be wrong or empty on the changed pages:{" "}
          {unsure.map((each) => each.field).join(", ")}.
        </Banner>
      )}
      <label class="control">
        <span class="control-name">Note</span>
        <textarea
          rows={2}
          maxLength={2000}
          placeholder="What changed on the site"
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      </label>
      <label class="row">
        <input
          type="checkbox"
          checked={keepOld}
          onChange={() => {
            setKeepOld(!keepOld);
            setWorse(false);
          }}
        />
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
      {worse && !keepOld && (
        <p class="hint">Annotated pages of the old design score worse once it is no longer read.</p>
      )}
    </Dialog>
  );
}
