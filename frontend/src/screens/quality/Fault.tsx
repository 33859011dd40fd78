/** The parts of an error that its row in the list and its place in the page both show. */
import { KINDS } from "./address";
import type { Kind } from "./api";

export function KindBadge({ kind }: { kind: Kind }) {
  return <span class={kind === "missed" ? "badge warn" : "badge danger"}>{KINDS[kind]}</span>;
}

/** A value, marking what it has beyond the other one if it contains that. */
export function Compared({ text, other }: { text: string | null; other: string | null }) {
  if (text === null) return <em class="muted">nothing</em>;
  const start = other ? text.indexOf(other) : -1;
  if (!other || start < 0) return <span class="compared">{text}</span>;
  return (
    <span class="compared">
      <mark>{text.slice(0, start)}</mark>
      {other}
      <mark>{text.slice(start + other.length)}</mark>
    </span>
  );
}
