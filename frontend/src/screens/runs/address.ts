/** A run's filters and its open cell live in the address, so that a colleague can be sent there. */
import { navigate, tabAddress } from "../../shell/routing";
import type { Run } from "./api";

export const FILTERS = [
  "status",
  "search",
  "field",
  "lacking",
  "has_doubt",
  "doubted",
  "finding",
] as const;
const PLACE = ["result", "record", "cell"] as const;

type Name = (typeof FILTERS)[number] | (typeof PLACE)[number] | "offset";
type Changes = Partial<Record<Name, string | number>>;

export function runAddress(
  project: number,
  run: Pick<Run, "id" | "page_set">,
  changes: Changes = {},
): string {
  const query = changed(new URLSearchParams({ run: String(run.id) }), changes);
  return `${tabAddress({ id: run.page_set, project }, "runs")}?${query}`;
}

function changed(query: URLSearchParams, changes: Changes): URLSearchParams {
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") query.delete(name);
    else query.set(name, String(value));
  }
  return query;
}

/** An empty value takes its parameter away. */
export function change(changes: Changes): void {
  navigate(`?${changed(new URLSearchParams(location.search), changes)}`, { replace: true });
}

const without = (names: readonly Name[]): Changes =>
  Object.fromEntries(names.map((name) => [name, ""]));

export const filter = (changes: Changes) => change({ offset: "", ...changes });
export const filterOnly = (changes: Changes) => filter({ ...without(FILTERS), ...changes });
export const open = (changes: Changes) => change({ ...without(PLACE), ...changes });
