import { useEffect, useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Page } from "../../api/types";
import { useResource } from "../../api/useResource";
import { count, fileSize } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { DeleteButton } from "../../kit/RenameDelete";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { removePage } from "./api";

const PAGES_SHOWN = 50;

interface Props {
  /** The ids of the pages to learn from. */
  chosen: number[];
  onChoose: (chosen: number[]) => void;
}

export function PageList({ chosen, onChoose }: Props) {
  const { pageSet } = usePageSet();
  const [search, setSearch] = useState("");
  const [offset, setOffset] = useState(0);
  const pages = useResource(
    () => api.pages.list(pageSet.id, { search, offset, limit: PAGES_SHOWN }),
    [search, offset, pageSet.page_count],
  );
  const total = pages.data?.count ?? 0;
  useEffect(() => {
    if (offset >= total) setOffset(0);
  }, [total]);

  const choose = (id: number, wanted: boolean) =>
    onChoose(wanted ? [...chosen, id] : chosen.filter((other) => other !== id));

  return (
    <section class="card">
      <div class="bar">
        <h2>{count(pageSet.page_count, "page")}</h2>
        <span class="push" />
        <Pager noun="pages" offset={offset} size={PAGES_SHOWN} total={total} onChange={setOffset} />
        <input
          type="search"
          aria-label="Search pages by name"
          placeholder="Search by name"
          value={search}
          onInput={(event) => {
            setSearch(event.currentTarget.value);
            setOffset(0);
          }}
        />
      </div>
      <Loaded resource={pages}>
        {({ results }) =>
          results.length === 0 ? (
            <p class="padded muted">No page has that in its name.</p>
          ) : (
            <table class="table">
              <thead>
                <tr>
                  <th>Learn from</th>
                  <th>Name</th>
                  <th>Annotation</th>
                  <th class="number">Size</th>
                  <td class="tight" />
                </tr>
              </thead>
              <tbody>
                {results.map((page) => (
                  <PageRow
                    key={page.id}
                    page={page}
                    chosen={chosen.includes(page.id)}
                    onChoose={(wanted) => choose(page.id, wanted)}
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

interface RowProps {
  page: Page;
  chosen: boolean;
  onChoose: (wanted: boolean) => void;
}

function PageRow({ page, chosen, onChoose }: RowProps) {
  const { pageSet, reloadPageSet } = usePageSet();
  async function remove() {
    await removePage(page.id);
    onChoose(false);
    await reloadPageSet();
  }
  return (
    <tr>
      <td class="tight">
        <input
          type="checkbox"
          aria-label={`Learn from ${page.name}`}
          checked={chosen}
          onChange={(event) => onChoose(event.currentTarget.checked)}
        />
      </td>
      <th class="wide clip" scope="row" title={page.name}>
        <a href={tabAddress(pageSet, pageSet.has_draft ? "label" : "annotate", page.id)}>
          {page.name}
        </a>
      </th>
      <td class="tight">{page.annotated && <span class="badge good">annotated</span>}</td>
      <td class="number muted">{fileSize(page.size)}</td>
      <td class="tight">
        <DeleteButton
          name={page.name}
          consequence={page.annotated ? "Its annotation goes with it." : "It leaves this page set."}
          onDelete={remove}
        />
      </td>
    </tr>
  );
}
