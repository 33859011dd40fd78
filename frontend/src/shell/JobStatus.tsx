import { useState } from "preact/hooks";
import * as api from "../api/endpoints";
import type { Job } from "../api/types";
import { Banner } from "../kit/Banner";
import { useAction } from "../kit/useAction";

import { usePageSet } from "./scopes";

const DISMISSED = "dismissed-job";

/**
 * The page set's latest job: its progress, then how it ended.
 * As a `strip` above a screen, it can be dismissed, and a plain success is not mentioned.
 */
export function JobStatus({ strip = false }: { strip?: boolean }) {
  const { pageSet, activeJob } = usePageSet();
  const key = `${DISMISSED}:${pageSet.id}`;
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(key));
  const job = pageSet.latest_job;
  if (!job) return null;

  const quiet = job.state === "succeeded" && !job.warnings.length;
  if (strip && (quiet || dismissed === job.created_at)) return null;

  const dismiss = () => {
    localStorage.setItem(key, job.created_at);
    setDismissed(job.created_at);
  };
  return (
    <div class={strip ? "pane job-strip" : ""}>
      {activeJob ? (
        <Progress job={job} />
      ) : (
        <Outcome job={job} onDismiss={strip ? dismiss : undefined} />
      )}
    </div>
  );
}

function Progress({ job }: { job: Job }) {
  const { reloadPageSet } = usePageSet();
  const [cancel, busy] = useAction(() => api.jobs.cancel(job.id).then(reloadPageSet));

  const doing = job.state === "queued" ? "Waiting for a worker" : job.message;
  return (
    <div class="banner job-progress">
      <div>
        <p class="clip" role="status">
          <strong>{job.title}:</strong> {job.cancel_requested ? "Stopping" : doing}
        </p>
        <progress value={job.progress} aria-label={job.title} />
      </div>
      <button type="button" class="button" disabled={busy || job.cancel_requested} onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

function Outcome({ job, onDismiss }: { job: Job; onDismiss?: () => void }) {
  if (job.state === "cancelled") {
    return <Banner onDismiss={onDismiss}>{job.title} was cancelled. Nothing changed.</Banner>;
  }
  if (job.state === "failed") {
    return (
      <Banner tone="danger" onDismiss={onDismiss}>
        <strong>{job.title} failed.</strong> {job.error}
      </Banner>
    );
  }
  return (
    <Banner tone={job.warnings.length ? "warn" : "good"} onDismiss={onDismiss}>
      {job.message}
      {job.warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Banner>
  );
}
