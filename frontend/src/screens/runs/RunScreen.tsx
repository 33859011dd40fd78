import { useState } from "preact/hooks";
import { jobs } from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { RunChanges } from "../changes/RunChanges";
import { RunDownload } from "../download/TableDialog";
import { getRun, isUnderWay, type Run } from "./api";
import { StatusCounts, Verdict } from "./badges";
import { DriftNotice } from "./DriftNotice";
import { Measures } from "./Measures";
import { Place } from "./Place";
import { RunRecords } from "./RunRecords";
import { useRefresh } from "./useRefresh";

export function RunScreen({ id }: { id: number }) {
  const { pageSet } = usePageSet();
  const [result] = useParameter("result");
  const resource = useResource(async () => {
    const run = await getRun(id);
    if (run.page_set !== pageSet.id) throw new Error("This page set has no such run.");
    return run;
  }, []);
  useRefresh(resource, isUnderWay);
  return (
    <Loaded resource={resource}>
      {(run) => (
        <div class="pane fill">
          <Heading run={run} />
          <Course run={run} onCancelled={resource.reload} />
          <DriftNotice run={run} />
          <RunChanges run={run} />
          <div class="run-panes">
            <RunRecords run={run} />
            {result && <Place key={result} result={Number(result)} />}
          </div>
        </div>
      )}
    </Loaded>
  );
}

function Heading({ run }: { run: Run }) {
  const { pageSet } = usePageSet();
  const [downloading, setDownloading] = useState(false);
  const [measuring, setMeasuring] = useState(false);
  return (
    <>
      <div class="bar">
        <a class="button quiet" href={tabAddress(pageSet, "runs")}>
          <Icon name="left" />
          All runs
        </a>
        <h2>Run {run.number}</h2>
        <Verdict run={run} />
        <span class="muted clip">
          Version {run.version_number} on {run.batch_name || "all pages"}:{" "}
          {count(run.record_count, "record")}
        </span>
        <StatusCounts run={run} />
        <span class="push" />
        {run.measures && (
          <button
            type="button"
            class="button quiet"
            aria-expanded={measuring}
            onClick={() => setMeasuring(!measuring)}
          >
            <Icon name="gauge" />
            Against the baseline
          </button>
        )}
        {run.state === "succeeded" && (
          <button type="button" class="button" onClick={() => setDownloading(true)}>
            <Icon name="download" />
            Download this run
          </button>
        )}
      </div>
      {measuring && run.measures && <Measures columns={run.columns} measures={run.measures} />}
      {downloading && <RunDownload run={run} onClose={() => setDownloading(false)} />}
    </>
  );
}

/** The run's progress, or what went wrong on its way. */
function Course({ run, onCancelled }: { run: Run; onCancelled: () => void }) {
  const { job, state } = run;
  const [cancel, busy] = useAction((id: number) => jobs.cancel(id).then(onCancelled));
  if (state === "succeeded") {
    const lost = job?.warnings ?? [];
    return lost.length ? <Banner tone="warn">{lost.join(" ")}</Banner> : null;
  }
  if (job && isUnderWay(run)) {
    return (
      <div class="banner job-progress">
        <div>
          <p role="status">{job.cancel_requested ? "Stopping" : job.message}</p>
          <progress value={job.progress} aria-label={`Run ${run.number}`} />
        </div>
        <Can ability="edit">
          <button
            type="button"
            class="button"
            disabled={busy || job.cancel_requested}
            onClick={() => cancel(job.id)}
          >
            Cancel
          </button>
        </Can>
      </div>
    );
  }
  const done = run.matched + run.partial + run.rejected;
  return (
    <Banner tone={state === "failed" ? "danger" : "warn"}>
      <strong>
        This run {state === "failed" ? "failed" : "was cancelled"} after {count(done, "page")} of{" "}
        {count(run.page_count, "page")}.
      </strong>{" "}
      {job?.error} It is incomplete, so it cannot be downloaded.
    </Banner>
  );
}
