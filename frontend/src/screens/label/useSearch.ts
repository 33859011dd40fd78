import { useEffect, useMemo, useState } from "preact/hooks";
import { notifyError } from "../../kit/toasts";
import { usePageSet } from "../../shell/scopes";
import { type Group, type Hit, searchGroups } from "./api";

const TYPING_MS = 200;

export interface Search {
  text: string;
  /** The groups that match, the likeliest first. One that goes by the text has no hit. */
  found: Map<string, Hit | undefined>;
  searched: number;
  isBusy: boolean;
  /** Searching stops at the first pages that have the text. This takes it to the last. */
  goOn?: () => void;
}

/** Finds groups by what they are called, and by their values on all pages of the set. */
export function useSearch(
  typed: string,
  groups: Group[],
  fieldsOf: Map<string, string[]>,
): Search | undefined {
  const { pageSet } = usePageSet();
  const text = typed.trim();
  const [thorough, setThorough] = useState("");
  const [state, setState] = useState({ text: "", hits: [] as Hit[], searched: 0, isBusy: false });

  useEffect(() => {
    let isWanted = Boolean(text);
    const timer = setTimeout(async () => {
      try {
        for (let searched = 0, hits: Hit[] = []; isWanted; ) {
          const stretch = await searchGroups(pageSet.id, text, searched);
          if (!isWanted) return;
          [searched, hits] = [stretch.searched, [...hits, ...stretch.hits]];
          isWanted = searched < stretch.pages && (thorough === text || !hits.length);
          setState({ text, hits, searched, isBusy: isWanted });
        }
      } catch (error) {
        notifyError(error);
        setState({ text, hits: [], searched: 0, isBusy: false });
      }
    }, TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text, thorough, groups]);

  return useMemo(() => {
    if (!text) return undefined;
    const { hits, searched, isBusy } =
      state.text === text ? state : { hits: [], searched: 0, isBusy: true };
    const first = new Map([...hits].reverse().map((hit) => [hit.value.group, hit]));
    const isCalled = ({ name, caption, suggestion, folded }: Group) =>
      name === text ||
      [...(fieldsOf.get(name) ?? []), ...(folded ? [] : [caption, suggestion ?? ""])].some((each) =>
        each.toLowerCase().includes(text.toLowerCase()),
      );
    const matching = groups.filter((group) => first.has(group.name) || isCalled(group));
    const found = new Map(matching.map(({ name }) => [name, first.get(name)]));
    const isPartial = !isBusy && searched < pageSet.page_count;
    return { text, found, searched, isBusy, goOn: isPartial ? () => setThorough(text) : undefined };
  }, [text, state, groups, fieldsOf]);
}
