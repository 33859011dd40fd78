import { pages } from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { PageView, useFieldMarks } from "../../page-view";
import { PageStepper } from "../../shell/PageStepper";
import { useChoice, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { STATUS_TONES, StatusBadge } from "../label/StatusBadge";
import { getRepairedPage } from "./api";

const MODES = { rendered: "Rendered", source: "Source" };

/** One of the changed pages, with what the repair finds in it. `active` is a field's name. */
export function ChangedPage({ active, emptied }: { active?: string; emptied: string[] }) {
  const { pageSet } = usePageSet();
  const [mode, setMode] = useChoice("mode", MODES);
  const [asked, setPosition] = useParameter("changed");
  const position = Math.max(0, Math.trunc(Number(asked)) || 0);
  const shown = useResource(async () => {
    const { count: total, results } = await getRepairedPage(pageSet.id, position);
    const [page] = results;
    if (!page) throw new Error("There is no such changed page. It may have been deleted.");
    return { ...page, total, source: (await pages.source(page.page)).source };
  }, [position, JSON.stringify(emptied)]);
  const page = shown.data;
  const marks = useFieldMarks(page?.values);

  return (
    <section class="pane fill" aria-label="Page">
      <div class="bar">
        <PageStepper
          position={position}
          total={page?.total}
          onMove={(to) => setPosition(String(to))}
        />
        {page && (
          <>
            <h3 class="clip repair-page-name">{page.page_name}</h3>
            <StatusBadge status={page.status} />
            <span class="muted">{count(page.record_count, "record")}</span>
          </>
        )}
        <span class="push" />
        <Segments label="Show the page" options={MODES} value={mode} onChange={setMode} />
      </div>
      {page?.reason && <Banner tone={STATUS_TONES[page.status]}>{page.reason}</Banner>}
      <Loaded resource={shown}>
        {({ page: id, source }) => (
          <div class="pane fill">
            <PageView
              previewUrl={pages.previewUrl(id)}
              source={source}
              mode={mode}
              marks={marks}
              activeIds={active === undefined ? [] : [active]}
              scrollTo={marks.find((mark) => mark.id === active) ?? marks[0]}
            />
          </div>
        )}
      </Loaded>
    </section>
  );
}
