/** A field's settings as they are edited: the project's, and this site's own in their place. */
import type { Draft, Field, Schemas } from "../../api/types";
import { own } from "../../kit/own";

export type Entry = string[];
export type TriedValue = Schemas["TriedValue"];
export type Scope = "site" | "project";
/** Those that are one text, and that a site may have its own of. */
export type Setting = "cleanup" | "locale" | "currency" | "constant";

export interface Form {
  project: Omit<Field, "id" | "project" | "position">;
  /** Null stands for the project's. */
  site: Record<Setting, string | null> & { value_map: Entry[] };
  pageSet: { locale: string; address: string };
}

export const ANY_OTHER = "*";
/** More rows than this are not filled in by hand. */
const MOST_OFFERED = 30;

export function formOf(field: Field, draft: Pick<Draft, "site_fields" | "settings">): Form {
  const { id: _, project: __, position: ___, ...project } = field;
  const site = own(draft.site_fields, field.name);
  return {
    project,
    site: {
      cleanup: site?.cleanup ?? null,
      locale: site?.locale ?? null,
      currency: site?.currency ?? null,
      constant: site?.constant ?? null,
      value_map: site?.value_map ?? [],
    },
    pageSet: { locale: draft.settings.locale ?? "", address: draft.settings.address ?? "" },
  };
}

/** The values that differ from those before, or undefined if none does. */
function changed<T extends object>(before: T, after: T): Partial<T> | undefined {
  const keys = Object.keys(after) as (keyof T)[];
  const differing = keys.filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  if (!differing.length) return undefined;
  return Object.fromEntries(differing.map((key) => [key, after[key]])) as Partial<T>;
}

/** What to try, or to save. A row of a value map that is still blank is left out. */
export function changesOf(before: Form, { project, site, pageSet }: Form) {
  const filled = (entries: Entry[]) => entries.filter(([seen]) => seen?.trim());
  const name = project.name.trim();
  return {
    field_change: changed(before.project, {
      ...project,
      name,
      value_map: filled(project.value_map),
    }) as Schemas["FieldChangeRequest"] | undefined,
    site_change: changed(before.site, { ...site, value_map: filled(site.value_map) }),
    settings: changed(before.pageSet, pageSet),
  };
}

/** A text as a value map has it, in which a bare star is any text. */
export const literally = (text: string) => text.replaceAll("*", "\\*");

/** Texts to map, the commonest first. "3 left" and "12 left" are offered as "* left". */
export function offered(values: TriedValue[], entries: Entry[]): string[] {
  const kinds = new Map<string, Set<string>>();
  for (const { cleaned } of values) {
    const text = literally(cleaned);
    const kind = /\p{L}/u.test(text) ? text.replace(/\d+([.,]\d+)*/g, "*") : text;
    kinds.set(kind, (kinds.get(kind) ?? new Set<string>()).add(text));
  }
  const taken = new Set(entries.map(([seen]) => seen?.toLowerCase()));
  const isNew = (text: string) => !taken.has(text.toLowerCase()) && taken.add(text.toLowerCase());
  return [...kinds]
    .flatMap(([kind, texts]) => (texts.size > 1 ? [kind] : [...texts]))
    .filter(isNew)
    .slice(0, MOST_OFFERED);
}
