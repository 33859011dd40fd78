import type { ComponentChildren, ComponentProps } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { at, data, http } from "../api/client";
import * as api from "../api/endpoints";
import type { Schemas } from "../api/types";
import { useResource } from "../api/useResource";
import { Dialog } from "../kit/Dialog";
import { Icon } from "../kit/Icon";
import { Loaded } from "../kit/Loaded";
import { Segments } from "../kit/Segments";
import { useAction } from "../kit/useAction";
import { type KeyHelp, useKeyHelp, useShortcut } from "../kit/useShortcut";
import { DataTreeView, PageView, type Span } from "../page-view";
import { day } from "./dates";
import { PageStepper } from "./PageStepper";
import { useChoice } from "./routing";
import { Shortcuts } from "./Shortcuts";
import { usePageSet } from "./scopes";
import { type CurrentPage, pageIdAt, useGoToPage } from "./useCurrentPage";

const MODES = { rendered: "Rendered", source: "Source", data: "Data", both: "Both" };
const PAGES_OFFERED = 50;
const PAGE_KEYS: KeyHelp = [
  ["↓ ↑", "In the page: next or previous value"],
  ["→ ←", "In the page: move by words"],
  ["Shift+→ ←", "In the page: move the selection's end"],
  ["Enter", "In the page: pick what is under the cursor"],
];

interface Props extends Omit<ComponentProps<typeof PageView>, "previewUrl" | "source" | "mode"> {
  page: CurrentPage;
  badge?: ComponentChildren;
  notice?: ComponentChildren;
}

/** A page's data may be megabytes, so it is asked for only when needed, and then once. */
function useDataOnce(page: number) {
  return useMemo(() => {
    let asked: Promise<Schemas["PageData"]> | undefined;
    return () => {
      asked ??= data(http.GET("/api/v1/pages/{id}/data/", at(page)));
      asked.catch(() => (asked = undefined));
      return asked;
    };
  }, [page]);
}

/** A page, under the controls that move through the set. */
export function PagePane({ page, badge, notice, ...view }: Props) {
  const { pageSet } = usePageSet();
  const [mode, setMode] = useChoice("mode", MODES);
  const [finding, setFinding] = useState(false);
  const pane = useRef<HTMLElement>(null);
  const goTo = useGoToPage();
  const [move] = useAction(async (to: number) => goTo(await pageIdAt(pageSet.id, to)));
  useShortcut(
    "/",
    () => pane.current?.querySelector<HTMLElement>("input[type=search]")?.focus(),
    "Find a text in the page. Enter puts the cursor on it",
  );
  useKeyHelp(PAGE_KEYS);

  const loadData = useDataOnce(page.id);
  const outline = useResource(async () => (mode === "data" ? loadData() : null), [mode, loadData]);
  /** The view that has the place, when this one does not and must not give way to it. */
  const [offered, setOffered] = useState<"rendered" | "data">();
  const lead = view.revealsGoal === false ? setOffered : setMode;
  /** A place that the user went to, until a view has said whether it can show it. */
  const sought = useRef<Span | null>(null);
  useLayoutEffect(() => {
    sought.current = ((view.revealsGoal !== false || view.offersGoal) && view.scrollTo) || null;
  }, [view.scrollTo]);
  useLayoutEffect(() => setOffered(undefined), [view.scrollTo, mode]);
  const [onGoal] = useAction(async (isThere: boolean) => {
    const goal = sought.current;
    sought.current = null;
    if (!goal || isThere || mode === "both") return;
    if (mode === "data") return lead("rendered");
    const { lines } = await loadData();
    if (lines.some(({ span }) => span && span.start <= goal.start && goal.end <= span.end)) {
      lead("data");
    }
  });

  return (
    <section ref={pane} class="pane fill" aria-label="Page">
      <div class="bar">
        <PageStepper position={page.position} total={pageSet.page_count} onMove={move} />
        <button
          type="button"
          class="button quiet page-chooser"
          title="Go to another page"
          onClick={() => setFinding(true)}
        >
          <span class="clip">{page.name}</span>
          <Icon name="down" size={12} />
        </button>
        {page.ended_at && (
          <span class="badge warn" title="Tables no longer show this capture.">
            as on {day(page.seen_at ?? page.created_at)}
          </span>
        )}
        {badge}
        <span class="push" />
        <Segments label="Show the page" options={MODES} value={mode} onChange={setMode} />
        <Shortcuts />
      </div>
      {notice}
      <div class="page-views fill">
        {mode === "data" ? (
          <Loaded
            resource={{
              ...outline,
              data: outline.data?.page === page.id ? outline.data : undefined,
            }}
          >
            {({ lines }) => <DataTreeView key={page.id} lines={lines} onGoal={onGoal} {...view} />}
          </Loaded>
        ) : (
          (mode === "both" ? (["rendered", "source"] as const) : [mode]).map((each) => (
            <PageView
              key={each}
              previewUrl={api.pages.previewUrl(page.id)}
              source={page.source}
              mode={each}
              onGoal={onGoal}
              {...view}
            />
          ))
        )}
        {offered && (
          <p class="page-offer" role="status">
            This value is in the page{offered === "data" ? "'s data" : " itself"}.{" "}
            <button type="button" class="link" onClick={() => setMode(offered)}>
              Show it there
            </button>
          </p>
        )}
      </div>
      {finding && <PageFinder onClose={() => setFinding(false)} />}
    </section>
  );
}

function PageFinder({ onClose }: { onClose: () => void }) {
  const { pageSet } = usePageSet();
  const goTo = useGoToPage();
  const [search, setSearch] = useState("");
  const find = () => api.pages.list(pageSet.id, { search, offset: 0, limit: PAGES_OFFERED });
  const found = useResource(find, [search]);

  async function goToFirst() {
    const [first] = (await find()).results;
    if (!first) throw new Error("No page has that in its name.");
    goTo(first.id);
  }

  return (
    <Dialog title="Go to a page" action="Open the first" onSubmit={goToFirst} onClose={onClose}>
      <input
        type="search"
        aria-label="Part of the page's name"
        placeholder="Part of its name"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <Loaded resource={found}>
        {({ results }) => (
          <div class="page-choices">
            {results.map((page) => (
              <button
                key={page.id}
                type="button"
                class="row"
                onClick={() => {
                  goTo(page.id);
                  onClose();
                }}
              >
                <span class="clip">{page.name}</span>
                {page.annotated && <span class="badge good push">annotated</span>}
              </button>
            ))}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
