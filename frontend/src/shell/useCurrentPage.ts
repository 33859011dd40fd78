import * as api from "../api/endpoints";
import { useResource } from "../api/useResource";
import { useParameter } from "./routing";
import { usePageSet } from "./scopes";

export async function pageIdAt(pageSet: number, position: number): Promise<number> {
  const [page] = (await api.pages.list(pageSet, { offset: position, limit: 1 })).results;
  if (!page) throw new Error("That page is no longer in the set.");
  return page.id;
}

async function loadPage(pageSet: number, wanted: number) {
  const id = wanted || (await pageIdAt(pageSet, 0));
  const [page, { source }] = await Promise.all([api.pages.get(id), api.pages.source(id)]);
  if (page.page_set !== pageSet) throw new Error("This page set has no such page.");
  return { ...page, source };
}

export type CurrentPage = Awaited<ReturnType<typeof loadPage>>;

/** The page that the address names, or else the set's first, with its source. */
export function useCurrentPage() {
  const { pageSet } = usePageSet();
  const [wanted] = useParameter("page");
  return useResource(() => loadPage(pageSet.id, Number(wanted)), [wanted]);
}

export function useGoToPage(): (page: number) => void {
  const [, set] = useParameter("page");
  return (page) => set(String(page));
}
