import { useResource } from "../../api/useResource";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Pager } from "../../kit/Pager";
import { DoubtMark } from "../runs/Doubts";
import { filter, show, useAsked } from "./address";
import { listRows, type Row, type SiteTable } from "./api";
import { textOf } from "./cells";

export const ROWS_SHOWN = 50;

export function Search() {
  return (
    <input
      type="search"
      aria-label="Search the values"
      placeholder="Search"
      value={useAsked()("search")}
      onInput={(event) => filter({ search: event.currentTarget.value })}
    />
  );
}

/** The count of what is listed, or the pager if that is more than one screen. */
export function Paging({ noun, offset, total }: { noun: string; offset: number; total?: number }) {
  return (
    <>
      <span class="push muted">
        {total !== undefined && total <= ROWS_SHOWN && count(total, noun)}
      </span>
      <Pager
        noun={`${noun}s`}
        offset={offset}
        size={ROWS_SHOWN}
        total={total ?? 0}
        onChange={(next) => show({ offset: next })}
      />
    </>
  );
}

export function Rows({ table, keyFields }: { table: SiteTable; keyFields: string[] }) {
  // A key of one field stands in for that field's column.
  const alone = table.comparison && keyFields.length === 1 ? keyFields[0] : undefined;
  const columns = table.columns.filter((name) => name !== alone);
  const asked = useAsked();
  const [search, has_doubt] = [asked("search"), Boolean(asked("doubted"))];
  const offset = Number(asked("offset")) || 0;
  const rows = useResource(
    () => listRows(table.page_set, { search, has_doubt, offset, limit: ROWS_SHOWN }),
    [search, has_doubt, offset, table.comparison?.number, table.joins.length, table.state],
  );
  return (
    <section class="pane" aria-label="Records">
      <div class="bar">
        <Search />
        <label class="row">
          <input
            type="checkbox"
            checked={has_doubt}
            onChange={() => filter({ doubted: has_doubt ? "" : 1 })}
          />
          In doubt
        </label>
        <Paging noun="record" offset={offset} total={rows.data?.count} />
      </div>
      <div class="scroll" tabIndex={0}>
        <Loaded resource={rows}>
          {({ results }) =>
            results.length ? (
              <table class="table site-rows" aria-label="Records">
                <thead>
                  <tr>
                    {table.comparison && <th>{alone ? <FieldTag name={alone} /> : "Key"}</th>}
                    {columns.map((name) => (
                      <th key={name}>
                        <FieldTag name={name} />
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {results.map((row, index) => (
                    <tr key={index} aria-current={asked("row") === `${row.number}` || undefined}>
                      {table.comparison && (
                        <KeyCell row={row} isDoubted={row.doubted.includes(alone ?? "")} />
                      )}
                      {columns.map((name) => (
                        <Cell key={name} row={row} field={name} />
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            ) : (
              <p class="padded muted">No record matches.</p>
            )
          }
        </Loaded>
      </div>
    </section>
  );
}

export function KeyCell({ row, isDoubted }: { row: Row; isDoubted?: boolean }) {
  return (
    <th scope="row" class={isDoubted ? "doubted" : undefined}>
      {isDoubted && <DoubtMark />}
      <button
        type="button"
        class="clip record-key"
        title={`The history of ${row.key}`}
        onClick={() => show({ row: row.number })}
      >
        {row.key}
      </button>
    </th>
  );
}

function Cell({ row, field }: { row: Row; field: string }) {
  const text = textOf(own(row.cells, field));
  const isDoubted = row.doubted.includes(field);
  return (
    <td class={isDoubted ? "clip doubted" : "clip"} title={isDoubted ? row.reason : text}>
      {isDoubted && <DoubtMark />}
      {text}
    </td>
  );
}
