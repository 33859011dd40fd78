import { FieldTag } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import { own } from "../../kit/own";
import { useProject } from "../../shell/scopes";
import { runAddress } from "./address";
import type { Doubt, Run } from "./api";

/** A doubt that names no record holds for each of them. */
export const doubtsOf = (doubts: Doubt[], field: string, record: number) =>
  doubts.filter((doubt) => doubt.field === field && (doubt.record ?? record) === record);

export function DoubtMark() {
  return (
    <span class="doubt-mark">
      <span aria-hidden="true">?</span>
      <span class="unseen">Doubted:</span>
    </span>
  );
}

/** A run's doubts by field. Each leads to the records that have it. */
export function DoubtCounts({ run }: { run: Run }) {
  const { project } = useProject();
  const fields = run.columns.filter((name) => own(run.doubts, name));
  if (!fields.length) return null;
  const total = Object.values(run.doubts).reduce((sum, each) => sum + each);
  return (
    <p class="row wrap doubt-counts">
      {count(total, "doubt")}:
      {fields.map((name) => (
        <a key={name} class="row" href={runAddress(project.id, run, { doubted: name })}>
          <FieldTag name={name} /> {number(own(run.doubts, name) ?? 0)}
        </a>
      ))}
    </p>
  );
}

/** Doubts that differ only in their record are listed once. */
export function DoubtList({ doubts }: { doubts: Doubt[] }) {
  const alike = new Map<string, [Doubt, number]>();
  for (const doubt of doubts) {
    const key = JSON.stringify([doubt.field, doubt.reason, doubt.alternatives]);
    alike.set(key, [doubt, (alike.get(key)?.[1] ?? 0) + 1]);
  }
  return (
    <ul class="run-doubts" aria-label="Doubts" tabIndex={0}>
      {[...alike].map(([key, [{ field, reason, alternatives = [] }, times]]) => (
        <li key={key}>
          <p>
            <FieldTag name={field} />{" "}
            {reason.startsWith(`${field} `) ? reason.slice(field.length + 1) : reason}{" "}
            {times > 1 && <span class="hint">In {count(times, "record")}.</span>}
          </p>
          {alternatives.map((values, rank) => (
            <p key={rank}>
              {rank ? "Or" : "Another reading:"}{" "}
              {values.length ? <q>{values.join(" · ")}</q> : "empty"}
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
