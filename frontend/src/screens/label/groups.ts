import type { Group } from "./api";

const SAMPLES = 6;

export type Groups = ReadonlyMap<string, Group>;

/** What a group goes by while it has no field. */
export const titleOf = (group: Group) =>
  group.suggestion ?? (group.caption || group.place || "text");

/** A group and its twins: one column of a list. */
export const withTwins = (group: Group) => (group.twins.length ? group.twins : [group.name]);

/** Twins as one group, under the first one's name. */
export function together(names: readonly string[], groups: Groups): Group | undefined {
  const members = names.flatMap((name) => groups.get(name) ?? []);
  const [first] = members;
  if (!first || members.length === 1) return first;
  return {
    ...first,
    samples: [...new Set(members.flatMap((each) => each.samples))].slice(0, SAMPLES),
    pages: Math.max(...members.map((each) => each.pages)),
    values: members.reduce((sum, each) => sum + each.values, 0),
  };
}
