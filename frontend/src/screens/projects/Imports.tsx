import { useEffect, useState } from "preact/hooks";
import type { Resource } from "../../api/useResource";
import { JobOutcome, JobProgress } from "../../shell/JobBanner";
import { projectAddress } from "../../shell/routing";
import type { Import } from "./api";

const POLL_MS = 500;
const DISMISSED = "dismissed-imports";

interface Props {
  imports: Resource<Import[]>;
  onImported: () => void;
}

/** The user's imports: their progress, and then how each ended, until that is dismissed. */
export function Imports({ imports: { data: imports = [], reload }, onImported }: Props) {
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(DISMISSED) ?? "");
  const isDismissed = ({ job }: Import) => dismissed.includes(job.created_at);
  const imported = imports.filter(({ project }) => project).length;

  useEffect(() => {
    if (imports.every(({ job }) => job.finished_at)) return;
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [imports]);
  useEffect(() => void (imported && onImported()), [imported]);

  function dismiss(ended: Import) {
    const times = [...imports.filter(isDismissed), ended].map(({ job }) => job.created_at).join();
    localStorage.setItem(DISMISSED, times);
    setDismissed(times);
  }

  function banner(each: Import) {
    const { job, name, project } = each;
    const shared = { job, title: `${job.title} ${name}` };
    if (!job.finished_at) return <JobProgress key={job.id} {...shared} onCancel={reload} />;
    const open = project && (
      <a class="button" href={projectAddress(project)} onClick={() => dismiss(each)}>
        Open
      </a>
    );
    return <JobOutcome key={job.id} {...shared} action={open} onDismiss={() => dismiss(each)} />;
  }

  return <>{imports.filter((each) => !isDismissed(each)).map(banner)}</>;
}
