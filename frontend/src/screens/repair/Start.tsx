import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { runAddress } from "../runs/address";
import { getRun, listRuns, type Run } from "../runs/api";
import { StatusCounts, Verdict } from "../runs/badges";
import { WarningList } from "../runs/Warnings";
import { listVersions } from "../versions/api";
import { startRepair } from "./api";

/** Enough to get past the runs that are under way or have failed. */
const RUNS_SEARCHED = 25;

/** Offers a repair from the run in the address, or else from the latest. */
export function Start({ isReplacing }: { isReplacing: boolean }) {
  const { pageSet } = usePageSet();
  const [asked] = useParameter("run");
  const found = useResource(async () => {
    const [current] = await listVersions(pageSet.id);
    const runs = asked
      ? [await getRun(Number(asked))]
      : (await listRuns(pageSet.id, { offset: 0, limit: RUNS_SEARCHED })).results;
    const run = runs.find(({ state }) => state === "succeeded");
    return { run, isOutdated: run?.version !== current?.id };
  }, [asked]);
  const toRuns = (
    <a class="button primary" href={tabAddress(pageSet, "runs")}>
      Go to runs
    </a>
  );
  return (
    <div class="sheet">
      {isReplacing && (
        <Banner>
          <a href={tabAddress(pageSet, "repair")}>Another repair</a> waits for approval. A new one
          takes its place.
        </Banner>
      )}
      <section class="card">
        <Loaded resource={found}>
          {({ run, isOutdated }) =>
            run && isOutdated ? (
              <Empty icon="gauge" title="Run the current version first" actions={toRuns}>
                Run {run.number} used version {run.version_number}, which has been replaced.
              </Empty>
            ) : run && run.check?.verdict !== "healthy" ? (
              <Offer run={run} />
            ) : (
              <Empty icon="check" title="Nothing to repair" actions={toRuns}>
                {run && `Run ${run.number} was checked, and shows no change in the site. `}
                When a site changes its design, upload the new pages and run them. Repair then
                carries your labels over to the new design.
              </Empty>
            )
          }
        </Loaded>
      </section>
    </div>
  );
}

function Offer({ run }: { run: Run }) {
  const { pageSet, activeJob, followJob } = usePageSet();
  const [start, busy] = useAction(() => startRepair(pageSet.id, run.id).then(followJob));
  return (
    <>
      <div class="bar">
        <h2>
          <a href={runAddress(pageSet.project, run)}>Run {run.number}</a>
        </h2>
        <Verdict run={run} />
        <span class="muted clip">
          Version {run.version_number} on {run.batch_name || "all pages"}
        </span>
        <StatusCounts run={run} />
      </div>
      <div class="padded stack">
        <WarningList warnings={run.check?.warnings ?? []} />
        <p class="muted">
          Repair learns the template again from the pages that changed, and looks for each field by
          its place, the text near it and the shape of its values. Nothing changes until you approve
          the result.
        </p>
        <Can ability="edit">
          <div class="row">
            <button
              type="button"
              class="button primary"
              disabled={busy || activeJob !== null}
              onClick={start}
            >
              <Icon name="spark" />
              Propose a repair
            </button>
          </div>
        </Can>
      </div>
    </>
  );
}
