import { useEffect, useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { FieldTag } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import { messageOf } from "../../kit/toasts";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { StatusBadge } from "../label/StatusBadge";
import { listChanges, type PageChanges, type Sides } from "./api";
import type { Names } from "./Differences";

/** Each page is extracted twice, so a request takes few. */
const PAGES_A_REQUEST = 25;
/** The search pauses once it has found this many more pages that differ. */
const PAGES_A_STRETCH = 25;
const CELLS_A_PAGE = 8;

/** Goes through the set's pages until `wanted` of them differ. */
function useSearch(sides: Sides, wanted: number) {
  const { pageSet } = usePageSet();
  const [state, setState] = useState({ checked: 0, done: false, found: [] as PageChanges[] });
  const [error, setError] = useState("");
  const searching = !state.done && !error && state.found.length < wanted;

  useEffect(() => {
    if (!searching) return;
    listChanges(pageSet.id, { ...sides, offset: state.checked, limit: PAGES_A_REQUEST }).then(
      ({ next, results }) =>
        setState({
          checked: state.checked + results.length,
          done: !next,
          found: [
            ...state.found,
            ...results.filter((page) => page.cells.length || page.old_status !== page.new_status),
          ],
        }),
      (failure) => setError(messageOf(failure)),
    );
  }, [state, searching]);

  return { ...state, searching, error, retry: () => setError("") };
}

export function ChangedCells({ names, sides }: { names: Names; sides: Sides }) {
  const { pageSet } = usePageSet();
  const [wanted, setWanted] = useState(PAGES_A_STRETCH);
  const { checked, done, found, searching, error, retry } = useSearch(sides, wanted);
  const cells = found.reduce((sum, page) => sum + page.cells.length, 0);
  const extent = done
    ? count(checked, "page")
    : `${number(checked)} of ${count(pageSet.page_count, "page")}`;
  const goOn = () => {
    setWanted(found.length + PAGES_A_STRETCH);
    retry();
  };
  return (
    <section class="card">
      <div class="bar">
        <h2>Cells that change</h2>
        <span class="muted" role="status">
          {found.length ? `${count(cells, "cell")} on ${count(found.length, "page")}` : "None"}.
          Checked {extent}.
        </span>
        {!done && (
          <button type="button" class="button push" disabled={searching} onClick={goOn}>
            {searching ? "Checking…" : "Check more pages"}
          </button>
        )}
      </div>
      {error && <Banner tone="danger">{error}</Banner>}
      {found.length > 0 && (
        <table class="table changes changed-cells" aria-label="Cells that change">
          <thead>
            <tr>
              <th>Page</th>
              <th>Field</th>
              <th>{names.old}</th>
              <th>{names.new}</th>
            </tr>
          </thead>
          {found.map((page) => (
            <PageRows key={page.page} page={page} />
          ))}
        </table>
      )}
    </section>
  );
}

function PageRows({ page }: { page: PageChanges }) {
  const { pageSet } = usePageSet();
  const [whole, setWhole] = useState(false);
  const shown = whole ? page.cells : page.cells.slice(0, CELLS_A_PAGE);
  const isList = page.cells.some((cell) => cell.record > 0);
  const rows = shown.map((cell) => (
    <>
      <td>
        <FieldTag name={cell.field} />
        {isList && <span class="hint"> record {cell.record + 1}</span>}
      </td>
      <Values values={cell.old} />
      <Values values={cell.new} />
    </>
  ));
  if (page.old_status !== page.new_status) {
    rows.unshift(
      <>
        <td>Status</td>
        <td>
          <StatusBadge status={page.old_status} />
        </td>
        <td>
          <StatusBadge status={page.new_status} />
        </td>
      </>,
    );
  }
  if (shown.length < page.cells.length) {
    rows.push(
      <td colSpan={3}>
        <button type="button" class="hint" onClick={() => setWhole(true)}>
          and {count(page.cells.length - shown.length, "more cell")}
        </button>
      </td>,
    );
  }
  return (
    <tbody>
      {rows.map((row, index) => (
        <tr key={index}>
          {index === 0 && (
            <th scope="rowgroup" rowSpan={rows.length}>
              <a href={tabAddress(pageSet, "label", page.page)}>{page.page_name}</a>
            </th>
          )}
          {row}
        </tr>
      ))}
    </tbody>
  );
}

function Values({ values }: { values: string[] }) {
  return values.length ? <td>{values.join("\n")}</td> : <td class="muted">Empty</td>;
}
