/** One cell of the grid beside its page, where a click on the right value corrects it. */
import { useContext, useMemo, useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { colourOf, FieldNames } from "../../kit/FieldTag";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { PageView } from "../../page-view";
import { useCan } from "../../shell/access";
import { navigate, tabAddress, useAddress } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { pageIdAt } from "../../shell/useCurrentPage";
import { getRecords } from "../label/api";
import type { Cell, Site } from "./api";
import { CellReview } from "./CellReview";
import type { Corrections } from "./useCorrections";

const MODES = { rendered: "Rendered", source: "Source" };

export function cellAddress(site: Site, { field }: Cell): string {
  return `?${new URLSearchParams({ site: String(site.page_set), field })}`;
}

export function CellDialog({ sites, corrections }: { sites: Site[]; corrections: Corrections }) {
  const { searchParams, pathname } = useAddress();
  const site = sites.find(({ page_set }) => page_set === Number(searchParams.get("site")));
  const cell = site?.cells.find(({ field }) => field === searchParams.get("field"));
  if (!site || !cell || cell.state === "unknown") return null;
  return (
    <Dialog
      title={`${cell.field} on ${site.name}`}
      action="Done"
      onClose={() => navigate(pathname, { replace: true })}
    >
      <Bench site={site} cell={cell} corrections={corrections} />
    </Dialog>
  );
}

function Bench(props: { site: Site; cell: Cell; corrections: Corrections }) {
  const { site, cell, corrections } = props;
  const pageSet = { id: site.page_set, project: useProject().project.id };
  const canEdit = useCan("edit");
  const colour = colourOf(useContext(FieldNames), cell.field);
  const [mode, setMode] = useState<keyof typeof MODES>("rendered");
  const [wanted, setWanted] = useState((cell.samples[0] ?? cell.others[0])?.page);
  const page = useResource(async () => {
    const id = wanted ?? (await pageIdAt(pageSet.id, 0));
    return { id, ...(await api.pages.source(id)) };
  }, [wanted]);
  const id = page.data?.id;
  const found = useResource(
    async () => (id ? getRecords(id) : undefined),
    [id, site.revision],
  ).data;
  const marks = useMemo(() => {
    const cells = (found?.page === id ? (found?.records ?? []) : []).flatMap(Object.entries);
    const values = cells.flatMap(([name, some]) => (name === cell.field ? some : []));
    return values.map(({ span }) => ({ ...span, id: "value", colour, label: cell.field }));
  }, [found, id]);

  return (
    <div class="cell-bench">
      <div class="pane">
        <Loaded resource={page}>
          {({ id, source }) => (
            <PageView
              previewUrl={api.pages.previewUrl(id)}
              source={source}
              mode={mode}
              marks={marks}
              activeIds={["value"]}
              scrollTo={marks[0]}
              onPick={({ text, start, end }) => {
                if (canEdit) corrections.take(site, cell, { page: id, text, span: { start, end } });
              }}
            />
          )}
        </Loaded>
      </div>
      <div class="stack">
        <Segments label="Show the page" options={MODES} value={mode} onChange={setMode} />
        <CellReview {...props} onShow={(sample) => setWanted(sample.page)} />
        {corrections.error && <Banner tone="danger">{corrections.error}</Banner>}
        {canEdit && <p class="hint">Click or select the right value in the page to take it.</p>}
        {corrections.last?.pageSet === site.page_set && (
          <p class="row muted">
            <span class="fill">{corrections.last.summary}</span>
            <button type="button" class="button quiet" onClick={corrections.undo}>
              Undo
            </button>
          </p>
        )}
        <a href={tabAddress(pageSet, "label", id)}>Open this page in Label</a>
      </div>
    </div>
  );
}
