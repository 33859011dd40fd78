import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Schemas } from "../../api/types";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { own } from "../../kit/own";
import { useAddress } from "../../shell/routing";
import { StatusBadge } from "../label/StatusBadge";
import { open } from "./address";
import type { Doubt, RunResult } from "./api";
import { DoubtMark, doubtsOf } from "./Doubts";

const RECORDS_A_PAGE = 50;
const VALUES_IN_A_CELL = 3;
const ARROWS: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The arrow keys move between cells. Tab stops only at each page's name. */
function moveFocus(event: KeyboardEvent) {
  const step = own(ARROWS, event.key);
  const from = event.target as HTMLElement;
  const row = from.closest("tr");
  if (!step || !row || event.altKey || !from.dataset.column) return;
  const rows = [...(row.closest("table")?.rows ?? [])];
  let [y, x] = [rows.indexOf(row), Number(from.dataset.column)];
  const width = rows[0]?.cells.length ?? 0;
  while (rows[y] && x >= 0 && x < width) {
    [y, x] = [y + step[0], x + step[1]];
    const next = rows[y]?.querySelector<HTMLElement>(`[data-column="${x}"]`);
    if (next) {
      event.preventDefault();
      return next.focus();
    }
  }
}

export function RecordTable({ columns, results }: { columns: string[]; results: RunResult[] }) {
  return (
    <table class="table run-records" aria-label="Records" onKeyDown={moveFocus}>
      <thead>
        <tr>
          <th>Page</th>
          {columns.map((name) => (
            <th key={name}>
              <FieldTag name={name} />
            </th>
          ))}
        </tr>
      </thead>
      {results.map((result) => (
        <PageRows key={result.id} columns={columns} result={result} />
      ))}
    </table>
  );
}

function PageRows({ columns, result }: { columns: string[]; result: RunResult }) {
  const asked = useAddress().searchParams;
  const [whole, setWhole] = useState(false);
  const isOpen = asked.get("result") === String(result.id);
  const shown = whole ? result.records : result.records.slice(0, RECORDS_A_PAGE);
  const across = (content: ComponentChildren) => (
    <td class="muted run-remark" colSpan={columns.length}>
      {content}
    </td>
  );

  const rows: ComponentChildren[] = shown.map(({ index, cells }) =>
    columns.map((name, column) => (
      <Cell
        key={name}
        field={name}
        column={column + 1}
        values={own(cells, name) ?? []}
        doubts={doubtsOf(result.doubts, name, index)}
        isOpen={isOpen && asked.get("record") === String(index) && asked.get("cell") === name}
        onOpen={() => open({ result: result.id, record: index, cell: name })}
      />
    )),
  );
  if (shown.length < result.records.length) {
    rows.push(
      across(
        <button type="button" onClick={() => setWhole(true)}>
          and {count(result.records.length - shown.length, "more record")}
        </button>,
      ),
    );
  }
  if (result.reason || !rows.length) {
    rows.unshift(
      across(
        <>
          <StatusBadge status={result.status} /> {result.reason || "No records on this page."}
        </>,
      ),
    );
  }

  return (
    <tbody aria-current={isOpen || undefined}>
      {rows.map((row, index) => (
        <tr key={index}>
          {index === 0 && (
            <th scope="rowgroup" rowSpan={rows.length}>
              <button
                type="button"
                class="clip muted"
                data-column={0}
                title={result.url || result.page_name}
                onClick={() => open({ result: result.id })}
              >
                {result.page_name}
              </button>
            </th>
          )}
          {row}
        </tr>
      ))}
    </tbody>
  );
}

interface CellProps {
  field: string;
  column: number;
  values: Schemas["StoredValue"][];
  doubts: Doubt[];
  isOpen: boolean;
  onOpen: () => void;
}

function Cell({ field, column, values, doubts, isOpen, onOpen }: CellProps) {
  const tint = useTint();
  const button = useRef<HTMLButtonElement>(null);
  // The table narrows as the page opens beside it.
  useLayoutEffect(() => {
    if (isOpen) button.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isOpen]);
  const isDoubted = doubts.length > 0;
  if (!values.length && !isDoubted) return <td />;
  const shown = isOpen ? values : values.slice(0, VALUES_IN_A_CELL);
  return (
    <td class={isDoubted ? "tinted doubted" : "tinted"} style={tint(field)}>
      <button
        ref={button}
        type="button"
        tabIndex={-1}
        data-column={column}
        aria-current={isOpen || undefined}
        title={[...values.map(({ text }) => text), ...doubts.map(({ reason }) => reason)].join(
          "\n",
        )}
        onClick={onOpen}
      >
        {isDoubted && <DoubtMark />}
        {!values.length && <span class="clip muted">Empty</span>}
        {shown.map((value, index) => (
          <span key={index} class="clip">
            {value.failed && !isDoubted && (
              <>
                <Icon name="alert" /> <span class="unseen">Fails its type:</span>
              </>
            )}
            {value.shown}
          </span>
        ))}
        {shown.length < values.length && (
          <span class="hint">and {values.length - shown.length} more</span>
        )}
      </button>
    </td>
  );
}
