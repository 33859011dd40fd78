/** How a record's values, and their changes, are shown in every view. */
import { FieldTag } from "../../kit/FieldTag";
import { number } from "../../kit/format";
import { own } from "../../kit/own";
import type { Change, Row, Value } from "./api";

const TONES = { new: "good", changed: "warn", gone: "danger" };

export const textOf = (values?: Value[]) => values?.map(({ shown }) => shown).join("; ") ?? "";

export function KindBadge({ kind }: { kind: Change["kind"] }) {
  return <span class={`badge ${TONES[kind]}`}>{kind}</span>;
}

/** "1 new, 3 changed, 1 gone", without the counts that are nought. */
export function tally(counts: Record<Change["kind"], number>): string {
  const kinds = (["new", "changed", "gone"] as const).filter((kind) => counts[kind]);
  return kinds.map((kind) => `${number(counts[kind])} ${kind}`).join(", ") || "no changes";
}

/** What a person would know the record by, beside its key. */
export function caption({ cells, key }: Row): string {
  const names = Object.keys(cells).filter((name) => textOf(cells[name]) !== key);
  const name = names.find((each) => /title|name/i.test(each)) ?? names[0];
  return name ? textOf(cells[name]) : "";
}

export function Differences({ change }: { change: Change }) {
  const side = (values?: Value[]) => textOf(values) || "empty";
  return (
    <ul class="differences">
      {change.changed.map((name) => (
        <li key={name}>
          <FieldTag name={name} /> <del>{side(own(change.old, name))}</del>
          <span aria-hidden="true"> → </span>
          <span class="unseen"> became </span>
          <ins>{side(own(change.cells, name))}</ins>
        </li>
      ))}
    </ul>
  );
}
