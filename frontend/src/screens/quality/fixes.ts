/** The two ways to settle an error. Each says what it did, and can be taken back. */
import * as api from "./api";
import { spanOf } from "./marks";

export interface Fix {
  summary: string;
  of: "annotation" | "draft";
  /** Of what it changed. Its undo is refused if someone has changed that since. */
  revision: number;
  /** Resolves to what the undo made of it. */
  undo: (revision: number) => Promise<{ revision: number }>;
  /** The revision that it was made on. */
  follows: number;
  /** The errors that all annotated pages had, if the fix may have changed other pages. */
  errorsBefore?: number;
}

export async function countErrors(pageSet: number): Promise<number> {
  for (;;) {
    const { all, pending } = await api.getQuality(pageSet);
    if (!pending) return all.mismatch_count;
  }
}

export async function fixAnnotation(
  { page, index }: api.PlacedMismatch,
  { revision, draft_revision }: api.PageMismatches,
): Promise<Fix> {
  const fixed = await api.concede(page, { index, revision, draft_revision });
  return {
    summary: "The annotation now has what was extracted.",
    of: "annotation",
    follows: revision,
    revision: fixed.revision,
    undo: (latest) => api.undoAnnotation(page, latest),
  };
}

export async function fixExtractor(
  pageSet: number,
  { page, field, expected_at, extracted_at }: api.PlacedMismatch,
  { draft_revision }: api.PageMismatches,
): Promise<Fix> {
  const [right, wrong] = [spanOf(expected_at), spanOf(extracted_at)];
  const before = await api.getQuality(pageSet);
  const draft = await api.pick(pageSet, { page, field, right, wrong, revision: draft_revision });
  return {
    summary: `Corrected how the extractor reads ${field}.`,
    errorsBefore: before.pending ? undefined : before.all.mismatch_count,
    of: "draft",
    follows: draft_revision,
    revision: draft.revision,
    undo: (latest) => api.undoDraft(pageSet, latest),
  };
}

/** Takes back the last of a page's fixes, and gives those that are left to undo. */
export async function undoLast(fixes: readonly Fix[]): Promise<Fix[]> {
  const last = fixes.at(-1);
  if (!last) return [];
  const { revision } = await last.undo(last.revision);
  const isBefore = (fix: Fix) => fix.of === last.of && fix.revision === last.follows;
  return fixes.slice(0, -1).map((fix) => (isBefore(fix) ? { ...fix, revision } : fix));
}
