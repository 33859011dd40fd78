import type { Extraction } from "./api";

export const STATUS_TONES = { matched: "good", partial: "warn", rejected: "danger" } as const;

export function StatusBadge({ status }: { status: Extraction["status"] }) {
  return <span class={`badge ${STATUS_TONES[status]}`}>{status}</span>;
}
