import { useEffect } from "preact/hooks";
import type { Job } from "../../api/types";
import { useResource } from "../../api/useResource";

/** The rows on screen come first, and a user who is still labelling needs no count of each step. */
const WAIT_MS = 500;

export const afterTheRows = () => new Promise((resolve) => setTimeout(resolve, WAIT_MS));

/** What a job counts on all pages. Nothing while the answer is from before `stamp` changed. */
export function useTally<Tally extends { job: Job | null; counts: unknown }>(
  load: () => Promise<Tally | undefined>,
  stamp: string,
): Tally | undefined {
  const { data, reload } = useResource(async () => {
    await afterTheRows();
    return { stamp, tally: await load() };
  }, [stamp]);
  useEffect(() => {
    if (data?.tally && !data.tally.counts && data.tally.job?.state !== "failed") reload();
  }, [data]);
  return data?.stamp === stamp ? data.tally : undefined;
}
