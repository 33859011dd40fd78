import { useMemo, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { legible } from "../../kit/format";
import { Icon, IconButton } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Pager } from "../../kit/Pager";
import { useCan } from "../../shell/access";
import { usePageSet } from "../../shell/scopes";
import { type CurrentPage, useGoToPage } from "../../shell/useCurrentPage";
import type { Doubt, Extraction, Tally, Value } from "./api";
import { type DoubtPlace, doubtAt, fromDifference } from "./doubts";
import { MEANINGS, TYPES } from "./FieldDialog";
import { GroupChip } from "./GroupChip";
import { placeOf, useFollowSelection } from "./Spotlight";
import { StatusBadge } from "./StatusBadge";
import { RecordsTally } from "./Tallies";
import type { EditDraft, Editing } from "./useDraft";
import { PAGES_SHOWN, type Table } from "./useTable";

const VALUES_IN_A_CELL = 3;

const WIDEN = "M6 5 3 8l3 3M3 8h10M13.5 3v10";
const NARROW = "M6.5 5l3 3-3 3M9.5 8H2.5M13 3v10";

interface Props {
  draft: Draft;
  table: Table;
  editing: Editing;
  page?: CurrentPage;
  tally?: Tally;
  /** Whether it stands under the page too. */
  isWide: boolean;
  onWiden: (isWide: boolean) => void;
  onDoubt: (place: DoubtPlace) => void;
}

export function Records(props: Props) {
  const { draft, editing, page, tally, isWide, onWiden, onDoubt } = props;
  const { rows: table, offset, setOffset } = props.table;
  const { pageSet } = usePageSet();
  const isLabelled = Object.keys(draft.labels).length > 0;
  const pane = useFollowSelection<HTMLDivElement>();

  // Hundreds of rows: they are drawn again only when they change.
  const rows = useMemo(
    () =>
      table.data?.results.map((result) => (
        <PageRows
          key={result.page}
          result={result}
          columns={table.data?.columns ?? []}
          current={result.page === page?.id}
          onDoubt={onDoubt}
        />
      )),
    [table.data, page?.id],
  );

  return (
    <section class={isWide ? "pane results" : "pane results narrow"} aria-label="Results">
      <div class="bar">
        {isLabelled ? (
          <RowChoice draft={draft} edit={editing.edit} />
        ) : (
          <span class="hint clip fill">The likely data, until a group has a name</span>
        )}
        <Pager
          noun="pages"
          offset={offset}
          size={PAGES_SHOWN}
          total={pageSet.page_count}
          onChange={setOffset}
        />
        <IconButton
          icon={isWide ? NARROW : WIDEN}
          label={isWide ? "Put the table beside the page" : "Widen the table"}
          onClick={() => onWiden(!isWide)}
        />
      </div>
      <div ref={pane} class="scroll">
        <Loaded resource={table}>
          {({ columns, likely }) => (
            <table class={likely ? "table records likely" : "table records"} aria-label="Records">
              <thead>
                <tr>
                  <th>Page</th>
                  {columns.map((name) => (
                    <th key={name}>
                      {likely ? (
                        <GroupChip group={likely.get(name)} title={name} />
                      ) : (
                        <FieldTag name={name} />
                      )}
                    </th>
                  ))}
                  <th class="tight">Status</th>
                </tr>
              </thead>
              {rows}
            </table>
          )}
        </Loaded>
      </div>
      {isLabelled && (
        <div class="row findings-bar" role="status">
          <RecordsTally tally={tally} page={page?.id} />
          <Typed editing={editing} />
        </div>
      )}
    </section>
  );
}

/** Says that the last label gave its field a type. It moves nothing that is being worked in. */
function Typed({ editing }: { editing: Editing }) {
  return editing.typed.map(({ name, type }) => (
    <span key={name} class="typed" title={own(MEANINGS, type)}>
      {name} got the type {own(TYPES, type)}.{" "}
      <button
        type="button"
        class="link"
        onClick={() => editing.edit(() => ({ field_changes: { [name]: { type: "text" } } }))}
      >
        Keep as text
      </button>
    </span>
  ));
}

function RowChoice({ draft, edit }: { draft: Draft; edit: EditDraft }) {
  const effective = draft.row_choices.find((choice) => choice.name === draft.effective_row);
  if (!useCan("edit")) return <span class="muted clip fill">Rows: {effective?.description}</span>;
  return (
    <label class="row fill">
      <span class="muted">Rows</span>
      <select
        class="row-choice"
        aria-label="What makes a row"
        value={draft.row ?? ""}
        onChange={({ currentTarget: { value } }) => edit(() => ({ row: value || null }))}
      >
        <option value="">
          Automatic{draft.row === null && effective ? `: ${effective.description}` : ""}
        </option>
        {draft.row_choices.map(({ name, description }) => (
          <option key={name} value={name}>
            {description}
          </option>
        ))}
      </select>
    </label>
  );
}

interface RowsProps extends Pick<Props, "onDoubt"> {
  result: Extraction;
  columns: string[];
  current: boolean;
}

function PageRows({ result, columns, current, onDoubt }: RowsProps) {
  const goTo = useGoToPage();
  const open = () => goTo(result.page);
  const records = result.records.length ? result.records : [null];
  return (
    <tbody aria-current={current || undefined}>
      {records.map((record, index) => (
        <tr key={index}>
          {index === 0 && (
            <th scope="rowgroup" rowSpan={records.length}>
              <button
                type="button"
                class="value clip muted"
                title={result.page_name}
                onClick={open}
              >
                {result.page_name}
              </button>
            </th>
          )}
          {record ? (
            columns.map((name) => (
              <Cell
                key={name}
                field={name}
                values={own(record, name) ?? []}
                page={result.page}
                doubt={doubtAt(result, name, index)}
                isFirst={index === 0}
                onOpen={open}
                onDoubt={onDoubt}
              />
            ))
          ) : (
            <td class="muted" colSpan={columns.length}>
              <span class="value">{result.reason ?? "No records on this page."}</span>
            </td>
          )}
          {index === 0 && (
            <td class="tight" rowSpan={records.length} title={result.reason ?? undefined}>
              <StatusBadge status={result.status} />
            </td>
          )}
        </tr>
      ))}
    </tbody>
  );
}

interface CellProps extends Pick<Props, "onDoubt"> {
  doubt?: Doubt;
  /** A doubt about the whole column is put into words only here. */
  isFirst: boolean;
  field: string;
  values: Value[];
  page: number;
  onOpen: () => void;
}

function Cell({ field, values, page, doubt, isFirst, onOpen, onDoubt }: CellProps) {
  const tint = useTint();
  const [whole, setWhole] = useState(false);
  const shorten = doubt ? fromDifference([values, ...doubt.alternatives]) : String;
  const listed = whole ? values : values.slice(0, VALUES_IN_A_CELL);
  return (
    <td class={doubt ? "tinted doubted" : "tinted"} style={tint(field)}>
      {listed.map(({ text, raw, shown, group, span, problem }) => (
        <button
          key={`${group}@${span.start}`}
          type="button"
          tabIndex={-1}
          class="value clip"
          title={legible(problem || raw || text)}
          data-groups={group}
          data-place={placeOf(page, span.start)}
          onClick={onOpen}
        >
          {legible(shown)}
        </button>
      ))}
      {listed.length < values.length && (
        <button type="button" class="value hint" onClick={() => setWhole(true)}>
          and {values.length - listed.length} more
        </button>
      )}
      {doubt && (isFirst || doubt.record !== null) && (
        <button
          type="button"
          class="value why"
          title={doubt.reason}
          onClick={() => onDoubt({ page, field, record: doubt.record })}
        >
          <Icon name="alert" size={13} />
          <span>
            <span class="unseen">Doubt: </span>
            <span class="reason">{doubt.reason}</span>
            {doubt.alternatives.slice(0, VALUES_IN_A_CELL).map((cell, index) => (
              <span key={index} class="clip">
                Or: {cell.map(({ text }) => legible(shorten(text))).join(" · ")}
              </span>
            ))}
          </span>
        </button>
      )}
    </td>
  );
}
