import { number } from "../../kit/format";
import { STATUS_TONES } from "../label/StatusBadge";
import type { Run, Status } from "./api";

export const STATUSES = Object.keys(STATUS_TONES) as Status[];

/** How many of a run's pages have each status. */
export function StatusCounts({ run }: { run: Run }) {
  return (
    <span class="row">
      {STATUSES.filter((status) => run[status]).map((status) => (
        <span key={status} class={`badge ${STATUS_TONES[status]}`}>
          {number(run[status])} {status}
        </span>
      ))}
    </span>
  );
}

export function verdictOf(run: Run): { tone: string; text: string } {
  if (run.state === "queued") return { tone: "", text: "Waiting" };
  if (run.state === "running") return { tone: "", text: "Running" };
  if (run.state === "cancelled") return { tone: "", text: "Cancelled" };
  if (run.state === "failed") return { tone: "danger", text: "Failed" };
  const verdict = run.check?.verdict;
  if (verdict === "healthy") return { tone: "good", text: "No drift" };
  if (verdict === "drifted") return { tone: "danger", text: "Drifted" };
  if (verdict === "attention") return { tone: "warn", text: "Needs a look" };
  return { tone: "", text: run.measures ? "Too few to judge" : "No baseline" };
}

export function Verdict({ run }: { run: Run }) {
  const { tone, text } = verdictOf(run);
  return <span class={`badge ${tone}`}>{text}</span>;
}
