import { useEffect, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Pager } from "../../kit/Pager";
import { Can, useCan } from "../../shell/access";
import { usePageSet } from "../../shell/scopes";
import { type CurrentPage, useGoToPage } from "../../shell/useCurrentPage";
import {
  type Doubt,
  type Extraction,
  type Group,
  listRecords,
  type Tally,
  type Value,
} from "./api";
import { type DoubtPlace, doubtAt, fromDifference } from "./doubts";
import { GroupChip } from "./GroupChip";
import { placeOf, useFollowSelection } from "./Spotlight";
import { StatusBadge } from "./StatusBadge";
import { RecordsTally } from "./Tallies";
import type { EditDraft } from "./useDraft";

const PAGES_SHOWN = 10;
/** With no label, hundreds of groups may vary. These many give an idea of the data. */
const GROUP_COLUMNS = 10;
const VALUES_IN_A_CELL = 3;

interface Props {
  draft: Draft;
  groups: Group[];
  fieldsOf: Map<string, string[]>;
  stamp: string;
  page?: CurrentPage;
  tally?: Tally;
  onDoubt: (place: DoubtPlace) => void;
  edit: EditDraft;
}

export function Records({ draft, groups, fieldsOf, stamp, page, tally, onDoubt, edit }: Props) {
  const { pageSet } = usePageSet();
  const position = page?.position ?? 0;
  const pagesOffset = position - (position % PAGES_SHOWN);
  const [offset, setOffset] = useState(pagesOffset);
  useEffect(() => setOffset(pagesOffset), [pagesOffset]);

  // The columns travel with the rows, so that the table never mixes two states of the draft.
  const table = useResource(async () => {
    const { results } = await listRecords(pageSet.id, { offset, limit: PAGES_SHOWN });
    const labelled = fieldsOf.size > 0;
    const ranked = groups.map((group) => group.name).filter((name) => draft.columns.includes(name));
    return {
      results,
      labelled,
      columns: labelled ? draft.columns : ranked.slice(0, GROUP_COLUMNS),
    };
  }, [offset, stamp, draft.columns.join("\n"), fieldsOf.size ? null : groups]);
  const pane = useFollowSelection<HTMLDivElement>();

  return (
    <>
      <div class="bar">
        <RowChoice draft={draft} edit={edit} />
        <div class="row findings-bar" role="status">
          {fieldsOf.size ? (
            <RecordsTally tally={tally} page={page?.id} />
          ) : (
            <span class="hint">
              These are the likeliest groups.{" "}
              <Can ability="edit">Name a value to start your table.</Can>
            </span>
          )}
        </div>
        <Pager
          noun="pages"
          offset={offset}
          size={PAGES_SHOWN}
          total={pageSet.page_count}
          onChange={setOffset}
        />
      </div>
      <div ref={pane} class="scroll">
        <Loaded resource={table}>
          {({ results, labelled, columns }) => (
            <table class="table records" aria-label="Records">
              <thead>
                <tr>
                  <th>Page</th>
                  {columns.map((name) => (
                    <th key={name}>
                      {labelled ? <FieldTag name={name} /> : <GroupChip group={name} fields={[]} />}
                    </th>
                  ))}
                  <th class="tight">Status</th>
                </tr>
              </thead>
              {results.map((result) => (
                <PageRows
                  key={result.page}
                  result={result}
                  columns={columns}
                  current={result.page === page?.id}
                  onDoubt={onDoubt}
                />
              ))}
            </table>
          )}
        </Loaded>
      </div>
    </>
  );
}

function RowChoice({ draft, edit }: Pick<Props, "draft" | "edit">) {
  const effective = draft.row_choices.find((choice) => choice.name === draft.effective_row);
  if (!useCan("edit")) return <span class="muted clip">Rows: {effective?.description}</span>;
  return (
    <label class="row">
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
          title={problem || raw || text}
          data-groups={group}
          data-place={placeOf(page, span.start)}
          onClick={onOpen}
        >
          {shown}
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
                Or: {cell.map(({ text }) => shorten(text)).join(" · ")}
              </span>
            ))}
          </span>
        </button>
      )}
    </td>
  );
}
