import { pages } from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { IconButton } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { PageView, useFieldMarks } from "../../page-view";
import { useCan } from "../../shell/access";
import { tabAddress, useChoice, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { STATUS_TONES, StatusBadge } from "../label/StatusBadge";
import { open } from "./address";
import { getPlaces } from "./api";
import { DoubtList } from "./Doubts";

const MODES = { rendered: "Rendered", source: "Source" };

/** The page of one of a run's results, with a record marked and one of its cells stressed. */
export function Place({ result }: { result: number }) {
  const { pageSet } = usePageSet();
  const [mode, setMode] = useChoice("mode", MODES);
  const [record] = useParameter("record");
  const [cell] = useParameter("cell");
  const places = useResource(
    () => getPlaces(result, record === null ? undefined : Number(record)),
    [record],
  );
  const place = places.data;
  const marks = useFieldMarks(place?.values);
  const problems = place?.values.filter(({ field, problem }) => field === cell && problem) ?? [];
  const remark = problems[0]?.problem ?? place?.reason;
  const ofCell = place?.doubts.filter(({ field }) => field === cell) ?? [];
  const doubts = ofCell.length ? ofCell : (place?.doubts ?? []);
  const isToSettle = useCan("edit") && doubts.length > 0;

  return (
    <section class="pane run-place" aria-label="Page">
      <div class="bar">
        <h3 class="clip">{place?.page_name}</h3>
        {place && <StatusBadge status={place.status} />}
        <span class="push" />
        {place?.page && (
          <a
            class={isToSettle ? "button" : "button quiet"}
            href={tabAddress(pageSet, "label", place.page)}
          >
            {isToSettle ? "Settle in Label" : "Open in Label"}
          </a>
        )}
        {place !== null && (
          <Segments label="Show the page" options={MODES} value={mode} onChange={setMode} />
        )}
        <IconButton icon="close" label="Close the page" onClick={() => open({})} />
      </div>
      {doubts.length > 0 ? (
        <Banner tone="warn">
          <DoubtList doubts={doubts} />
        </Banner>
      ) : (
        place && remark && <Banner tone={STATUS_TONES[place.status]}>{remark}</Banner>
      )}
      <Loaded resource={places}>
        {(found) =>
          found?.page ? (
            <Marked
              page={found.page}
              mode={mode}
              marks={marks}
              activeIds={cell === null ? [] : [cell]}
              scrollTo={marks.find((mark) => mark.id === cell)}
            />
          ) : (
            <Empty icon="trash" title="This page was deleted">
              The run keeps its records, but can no longer show where they stood.
            </Empty>
          )
        }
      </Loaded>
    </section>
  );
}

type ViewProps = Omit<Parameters<typeof PageView>[0], "previewUrl" | "source">;

function Marked({ page, ...view }: ViewProps & { page: number }) {
  const loaded = useResource(() => pages.source(page), [page]);
  return (
    <Loaded resource={loaded}>
      {({ source }) => (
        <div class="pane fill">
          <PageView previewUrl={pages.previewUrl(page)} source={source} {...view} />
        </div>
      )}
    </Loaded>
  );
}
