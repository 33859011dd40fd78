import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import type { CurrentPage } from "../../shell/useCurrentPage";
import { type Extraction, type Group, getRecords, listRecords } from "./api";
import { withTwins } from "./groups";

export const PAGES_SHOWN = 10;

/** The likely groups, which the table has while there is no label. Each is under its name. */
function likelyColumns(results: Extraction[], groups: Group[]): Map<string, Group> {
  const cells = results.flatMap(({ records }) => records.flatMap((each) => Object.entries(each)));
  const names = new Map(
    cells.flatMap(([name, values]) => values.map(({ group }) => [group, name])),
  );
  const columns = groups.flatMap((group) => {
    const name = withTwins(group)
      .map((each) => names.get(each))
      .find(Boolean);
    return name && group.likely ? [[name, group] as const] : [];
  });
  return new Map(columns);
}

/** Nobody has asked for the likely groups yet, so nobody is asked about them. */
function undoubted(result: Extraction): Extraction {
  return result.doubts.length ? { ...result, doubts: [], status: "matched", reason: null } : result;
}

/** The records of ten pages: at first, of those around the page on screen. */
export function useTable(draft: Draft, groups: Group[], page?: CurrentPage) {
  const position = page?.position ?? 0;
  const pagesOffset = position - (position % PAGES_SHOWN);
  const [offset, setOffset] = useState(pagesOffset);
  useEffect(() => setOffset(pagesOffset), [pagesOffset]);
  const isLabelled = Object.keys(draft.labels).length > 0;

  // The columns travel with the rows, so that the table never mixes two states of the draft.
  const rows = useResource(async () => {
    const { results } = await listRecords(draft.page_set, { offset, limit: PAGES_SHOWN });
    if (isLabelled) return { draft, results, columns: draft.columns };
    const likely = likelyColumns(results, groups);
    return { draft, results: results.map(undoubted), columns: [...likely.keys()], likely };
  }, [offset, draft.revision, draft.columns.join("\n"), isLabelled ? null : groups]);
  return { rows, offset, setOffset };
}

export type Table = ReturnType<typeof useTable>;

/** One page's records under the fields. They are asked for only if the table lacks them. */
export function usePageRecords(draft: Draft, { rows }: Table, page?: number) {
  const listed = useMemo(() => {
    const result = rows.data?.results.find((each) => each.page === page);
    return result && rows.data?.likely ? { ...result, records: [] } : result;
  }, [rows.data, page]);
  const lacking = !listed && (rows.data || rows.error) ? page : undefined;
  const own = useResource(
    async () => (lacking ? getRecords(lacking) : undefined),
    [lacking, draft.revision],
  );
  // They stay while the table turns to other pages.
  const last = useRef<Extraction>(undefined);
  last.current = [listed, own.data, last.current].find((each) => each && each.page === page);
  return { found: last.current, error: own.error };
}
