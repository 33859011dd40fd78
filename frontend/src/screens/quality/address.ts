/** What the screen shows is in its address: the pages scored, the filter, and the open error. */
import { useAddress } from "../../shell/routing";
import type { Filter, Kind, Scope } from "./api";

export const SCOPES: Record<Scope, string> = {
  unseen: "Unseen",
  sample: "Random sample",
  seen: "Used to learn or label",
  all: "All",
};

export const KINDS: Record<Kind, string> = {
  missed: "missed",
  extra: "extra",
  wrong_boundary: "wrong boundary",
  wrong_field: "wrong field",
  wrong_record: "wrong record",
};

type Changes = Partial<Record<"scope" | "field" | "kind" | "page" | "error", string | number>>;

/** The current address with some parameters changed. An empty one is dropped. */
export function addressWith(changes: Changes): string {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") address.searchParams.delete(name);
    else address.searchParams.set(name, String(value));
  }
  return address.pathname + address.search;
}

export function useFilter(): Partial<Filter> {
  const { searchParams } = useAddress();
  const among = <Key extends string>(options: Record<Key, string>, name: string) =>
    (Object.keys(options) as Key[]).find((key) => key === searchParams.get(name));
  return {
    scope: among(SCOPES, "scope"),
    field: searchParams.get("field") || undefined,
    kind: among(KINDS, "kind"),
  };
}
