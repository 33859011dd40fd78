import { useEffect, useMemo, useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Page } from "../../api/types";
import { useResource } from "../../api/useResource";
import { count, fileSize } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { DeleteButton } from "../../kit/RenameDelete";
import { useAction } from "../../kit/useAction";
import { useCan } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { MovePages } from "../project/Moving";
import { type PageChoice, removePage, removePages } from "./api";
import { CaptureBadge, Captures } from "./Captures";
import { EncodingDialog } from "./EncodingDialog";
import type { Listing } from "./listing";

const PAGES_SHOWN = 50;
const ENDED = { caption: "earlier captures, and pages that are gone", filter: { ended: true } };

interface Props extends Listing {
  /** The ids of the ticked pages. */
  chosen: number[];
  onChoose: (chosen: number[]) => void;
}

export function PageList({ chosen, onChoose, changes, narrowing, onNarrow, onDeleted }: Props) {
  const { pageSet } = usePageSet();
  const canEdit = useCan("edit");
  const [search, setSearch] = useState("");
  const [offset, setOffset] = useState(0);
  const filter = { ...narrowing?.filter, search };
  const pages = useResource(
    async () => ({
      filter,
      ...(await api.pages.list(pageSet.id, { ...filter, offset, limit: PAGES_SHOWN })),
    }),
    [search, narrowing, offset, changes],
  );
  const total = pages.data?.count ?? 0;
  useEffect(() => setOffset(0), [search, narrowing, total > offset]);

  const choose = (id: number, wanted: boolean) =>
    onChoose(wanted ? [...chosen, id] : chosen.filter((other) => other !== id));
  // Ticks outlast a search, to choose pages to learn from. Only those that this list has shown are
  // acted on here, as the others may be hidden by its filter.
  const listed = useMemo(() => new Set<number>(), [JSON.stringify(pages.data?.filter)]);
  for (const { id } of pages.data?.results ?? []) listed.add(id);
  const ticked = chosen.filter((id) => listed.has(id));
  const hidden = chosen.length - ticked.length;
  const first = chosen.length ? ticked[0] : pages.data?.results[0]?.id;

  return (
    <section class="card" aria-label="Pages">
      <div class="bar">
        <h2>{count(pages.data ? total : pageSet.page_count, "page")}</h2>
        {narrowing && (
          <button
            type="button"
            class="button quiet page-chooser"
            title="List all pages"
            onClick={() => onNarrow(undefined)}
          >
            <span class="clip">Only {narrowing.caption}</span>
            <Icon name="close" size={12} />
          </button>
        )}
        {!narrowing && pageSet.ended_count > 0 && (
          <button type="button" class="button quiet" onClick={() => onNarrow(ENDED)}>
            {count(pageSet.ended_count, "earlier capture")}
          </button>
        )}
        <span class="push" />
        <Pager noun="pages" offset={offset} size={PAGES_SHOWN} total={total} onChange={setOffset} />
        <input
          type="search"
          aria-label="Search pages by name or URL"
          placeholder="Search by name or URL"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </div>
      {canEdit && first && (
        <Actions
          choice={
            chosen.length ? { pages: ticked, all: false } : { ...pages.data?.filter, all: true }
          }
          total={ticked.length || total}
          first={first}
          onChanged={pages.reload}
          onDeleted={onDeleted}
        />
      )}
      {canEdit && hidden > 0 && (
        <div class="bar page-actions">
          <span class="muted fill">
            {count(hidden, "ticked page is", "ticked pages are")} out of sight, and left alone here.
          </span>
          <button type="button" class="button quiet" onClick={() => onChoose(ticked)}>
            Untick
          </button>
        </div>
      )}
      <Loaded resource={pages}>
        {({ results }) =>
          results.length === 0 ? (
            <p class="padded muted">No page matches.</p>
          ) : (
            <table class="table" aria-label="Pages">
              <tbody>
                {results.map((page) => (
                  <PageRow
                    key={page.id}
                    page={page}
                    chosen={chosen.includes(page.id)}
                    onChoose={(wanted) => choose(page.id, wanted)}
                    onDeleted={onDeleted}
                  />
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
    </section>
  );
}

interface ActionsProps extends Pick<Listing, "onDeleted"> {
  choice: PageChoice;
  total: number;
  first: number;
  onChanged: () => Promise<unknown>;
}

/** They apply to the ticked pages, or else to all that are listed. */
function Actions({ first, onDeleted, ...chosen }: ActionsProps) {
  const { pageSet } = usePageSet();
  const [example, setExample] = useState<Page>();
  const [open] = useAction(() => api.pages.get(first).then(setExample));
  const subject = count(chosen.total, chosen.choice.all ? "listed page" : "ticked page");
  return (
    <div class="bar page-actions">
      <span class="muted fill">{subject}</span>
      <button type="button" class="button quiet" onClick={open}>
        Change the encoding
      </button>
      <MovePages choice={chosen.choice} subject={subject} onMoved={onDeleted} />
      <Confirm
        action="Delete"
        subject={subject}
        onConfirm={() => removePages(pageSet.id, chosen.choice).then(onDeleted)}
      >
        Their annotations and earlier captures go with them. This cannot be undone.
      </Confirm>
      {example && (
        <EncodingDialog {...chosen} example={example} onClose={() => setExample(undefined)} />
      )}
    </div>
  );
}

interface RowProps extends Pick<Listing, "onDeleted"> {
  page: Page;
  chosen: boolean;
  onChoose: (wanted: boolean) => void;
}

function PageRow({ page, chosen, onChoose, onDeleted }: RowProps) {
  const { pageSet } = usePageSet();
  const canEdit = useCan("edit");
  const [showsCaptures, showCaptures] = useState(false);
  return (
    <tr>
      {canEdit && (
        <td class="tight">
          <input
            type="checkbox"
            aria-label={`Tick ${page.name}`}
            checked={chosen}
            onChange={(event) => onChoose(event.currentTarget.checked)}
          />
        </td>
      )}
      <th class="wide clip" scope="row" title={page.url || page.name}>
        <a href={tabAddress(pageSet, pageSet.has_draft ? "label" : "annotate", page.id)}>
          {page.name}
        </a>
        {page.url !== page.name && <span class="hint page-url">{page.url}</span>}
      </th>
      <td class="tight number">
        <CaptureBadge page={page} />{" "}
        {page.capture_count > 1 && (
          <button type="button" class="badge" onClick={() => showCaptures(true)}>
            {count(page.capture_count, "capture")}
          </button>
        )}{" "}
        {showsCaptures && <Captures page={page} onClose={() => showCaptures(false)} />}
        {page.is_shell && <span class="badge warn">script shell</span>}{" "}
        {page.encoding && <span class="badge">{page.encoding}</span>}{" "}
        {page.annotated && <span class="badge good">annotated</span>}
        {!page.annotated && page.annotated_earlier && (
          <span class="badge good">an earlier one is annotated</span>
        )}
      </td>
      <td class="number muted">{fileSize(page.size)}</td>
      {canEdit && (
        <td class="tight">
          <DeleteButton
            name={page.name}
            consequence={
              page.capture_count > 1 && !page.ended_at
                ? "All its captures go with it, and their annotations."
                : page.annotated
                  ? "Its annotation goes with it."
                  : "It leaves this page set."
            }
            onDelete={() => removePage(page.id).then(onDeleted)}
          />
        </td>
      )}
    </tr>
  );
}
