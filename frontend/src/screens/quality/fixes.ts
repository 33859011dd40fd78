/** The two ways to settle an error. Each says what it did, and can be taken back. */
import * as api from "./api";
import { spanOf } from "./marks";

export interface Fix {
  summary: string;
  undo: () => Promise<unknown>;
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
  const { records, anchors, checked } = await api.getAnnotation(page);
  const fixed = await api.concede(page, { index, revision, draft_revision });
  return {
    summary: "The annotation now has what was extracted.",
    undo: () => api.putAnnotation(page, { records, anchors, checked, revision: fixed.revision }),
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
    undo: () => api.undoDraft(pageSet, draft.revision),
  };
}
