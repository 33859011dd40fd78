/** Publishing and comparing are jobs, which a screen follows to their end. */
import { useEffect, useRef, useState } from "preact/hooks";
import { at, data, http } from "../../api/client";
import { jobs } from "../../api/endpoints";
import type { Job } from "../../api/types";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { notify } from "../../kit/toasts";
import { JobProgress } from "../../shell/JobBanner";
import { WarningList } from "../runs/Warnings";

/** Often enough for a progress bar to look alive. */
const POLL_MS = 300;

/** `follow` ends as its job does, and never if the screen is left first. `job` is under way. */
export function useJob(): [job: Job | undefined, follow: (started: Job) => Promise<Job>] {
  const [job, setJob] = useState<Job>();
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );

  async function follow(started: Job) {
    let now = started;
    try {
      while (!now.finished_at) {
        setJob(now);
        await new Promise((resolve) => setTimeout(() => isShown.current && resolve(0), POLL_MS));
        now = await data(http.GET("/api/v1/jobs/{id}/", at(now.id)));
      }
    } finally {
      setJob(undefined);
    }
    if (now.state === "succeeded") return now;
    throw new Error(now.error || `${now.title} was cancelled.`, { cause: now });
  }
  return [job, follow];
}

type DialogProps = Parameters<typeof Dialog>[0];

interface Props extends Omit<DialogProps, "onSubmit" | "danger"> {
  send: (acceptWorse: boolean) => Promise<Job>;
  /** The choices that `send` uses. What got worse is accepted only for the same choices. */
  choices?: unknown[];
  /** Shown below what got worse. */
  ifWorse?: DialogProps["children"];
  onPublished: () => Promise<unknown>;
}

/** Makes a version by a job. If anything got worse, it shows what, and asks again. */
export function PublishingDialog(props: Props) {
  const { action, send, choices, ifWorse, onPublished, onClose, children, ...rest } = props;
  const [job, follow] = useJob();
  const chosen = JSON.stringify(choices ?? []);
  const [stopped, setStopped] = useState({ chosen, worse: [] as string[] });
  const worse = stopped.chosen === chosen ? stopped.worse : [];

  async function submit() {
    const ended = await follow(await send(worse.length > 0)).catch((error: Error) => {
      const { warnings } = (error.cause ?? {}) as Partial<Job>;
      if (!warnings?.length) throw error;
      setStopped({ chosen, worse: warnings });
      throw new Error(); // Keeps the dialog open. The list says all there is to say.
    });
    await onPublished();
    notify(ended.message);
  }
  function close() {
    // If it is too late to cancel, the screen behind must show the new version.
    if (job) jobs.cancel(job.id).then(({ state }) => state === "succeeded" && onPublished());
    onClose();
  }

  return (
    <Dialog
      {...rest}
      action={worse.length ? `${action} anyway` : action}
      danger={worse.length > 0}
      onSubmit={submit}
      onClose={close}
    >
      {children}
      {worse.length > 0 && (
        <section aria-label="What got worse">
          <Banner tone="warn">
            <strong>Nothing is published yet, because this got worse:</strong>
            <WarningList warnings={worse} />
            {ifWorse}
          </Banner>
        </section>
      )}
      {job && <JobProgress job={job} />}
    </Dialog>
  );
}

export function Note({ hint, value, onInput }: NoteProps) {
  return (
    <label class="control">
      <span class="control-name">Note</span>
      <textarea
        rows={2}
        maxLength={2000}
        placeholder={hint}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

interface NoteProps {
  hint: string;
  value: string;
  onInput: (value: string) => void;
}
