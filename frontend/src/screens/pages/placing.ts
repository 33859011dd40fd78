/** Where the piles of a mixed upload go. */
import type { PageSet } from "../../api/types";
import type { Placement, Upload } from "./api";

export interface Destination {
  /** A page set's id, or one of the other two choices. */
  to: number | "new" | "nowhere";
  /** For a new page set. */
  name: string;
}

/** A pile joins the set of its template. The largest without one fills an empty set it was sent to. */
export function proposed({ piles, page_set }: Upload, pageSets: PageSet[]): Destination[] {
  const own = pageSets.find(({ id, page_count }) => id === page_set && !page_count);
  const first = piles.find(({ kind, fits }) => kind === "template" && !fits) ?? piles[0];
  return piles.map((pile) => {
    const { kind, name, fits } = pile;
    if (kind !== "template") return { to: "nowhere", name };
    if (own && pile === first) return { to: own.id, name };
    return { to: pageSets.find(({ id }) => id === fits)?.id ?? "new", name };
  });
}

/** Piles that are given one new name go into one page set. */
export function placements(destinations: Destination[]): Placement[] {
  const found = new Map<number | string, Placement>();
  for (const [pile, { to, name }] of destinations.entries()) {
    if (to === "nowhere") continue;
    const key = to === "new" ? name.trim() : to;
    const where = typeof key === "string" ? { name: key } : { page_set: key };
    found.set(key, { ...where, piles: [...(found.get(key)?.piles ?? []), pile] });
  }
  return [...found.values()];
}
