import * as api from "../api/endpoints";
import type { Job } from "../api/types";
import { Banner } from "../kit/Banner";
import { useAction } from "../kit/useAction";

interface ProgressProps {
  job: Job;
  title?: string;
  /** Called once the job has been asked to stop. Without it, there is no button to cancel. */
  onCancel?: () => unknown;
}

export function JobProgress({ job, title = job.title, onCancel }: ProgressProps) {
  const [cancel, busy] = useAction(() => api.jobs.cancel(job.id).then(onCancel));
  return (
    <div class="banner job-progress">
      <div>
        <p class="clip" role="status">
          <strong>{title}:</strong> {job.cancel_requested ? "Stopping" : job.message}
        </p>
        <progress value={job.progress} aria-label={title} />
      </div>
      {onCancel && (
        <button
          type="button"
          class="button"
          disabled={busy || job.cancel_requested}
          onClick={cancel}
        >
          Cancel
        </button>
      )}
    </div>
  );
}

interface OutcomeProps extends Pick<Parameters<typeof Banner>[0], "action" | "onDismiss"> {
  job: Job;
  title?: string;
}

export function JobOutcome({ job, title = job.title, ...controls }: OutcomeProps) {
  if (job.state === "cancelled") {
    return <Banner {...controls}>{title} was cancelled. Nothing changed.</Banner>;
  }
  if (job.state === "failed") {
    return (
      <Banner tone="danger" {...controls}>
        <strong>{title} failed.</strong> {job.error}
      </Banner>
    );
  }
  return (
    <Banner tone={job.warnings.length ? "warn" : "good"} {...controls}>
      {job.message}
      {job.warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Banner>
  );
}
