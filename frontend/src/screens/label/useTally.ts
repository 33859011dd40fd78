import { useEffect } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { getTally } from "./api";
import type { Editing } from "./useDraft";

/** The rows on screen come first, and a user who is still labelling needs no count of each step. */
const WAIT_MS = 500;

/** What a job counts on all pages. Nothing while the answer is about an earlier revision. */
export function useTally({ page_set, revision, labels }: Draft, editing: Editing) {
  const { data, reload } = useResource(async () => {
    await new Promise((resolve) => setTimeout(resolve, WAIT_MS));
    const isWanted = Object.keys(labels).length > 0 && (await editing.staysAt(revision));
    return { revision, tally: isWanted ? await getTally(page_set) : undefined };
  }, [revision]);
  useEffect(() => {
    if (data?.tally && !data.tally.counts && data.tally.job?.state !== "failed") reload();
  }, [data]);
  return data?.revision === revision ? data.tally : undefined;
}
