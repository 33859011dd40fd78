import { useState } from "preact/hooks";
import { useCan } from "./access";
import { JobOutcome, JobProgress } from "./JobBanner";
import { usePageSet } from "./scopes";

const DISMISSED = "dismissed-job";

/**
 * The page set's latest job: its progress, then how it ended.
 * As a `strip` above a screen, it can be dismissed, and a plain success is not mentioned.
 */
export function JobStatus({ strip = false }: { strip?: boolean }) {
  const { pageSet, activeJob, reloadPageSet } = usePageSet();
  const canEdit = useCan("edit");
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
        <JobProgress job={job} onCancel={canEdit ? reloadPageSet : undefined} />
      ) : (
        <JobOutcome job={job} onDismiss={strip ? dismiss : undefined} />
      )}
    </div>
  );
}
