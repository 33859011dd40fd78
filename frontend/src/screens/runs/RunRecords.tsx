import { useEffect, useRef, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Pager } from "../../kit/Pager";
import { useAddress } from "../../shell/routing";
import { change, FILTERS, filter, filterOnly } from "./address";
import { isUnderWay, listRecords, type RecordQuery, type Run } from "./api";
import { STATUSES } from "./badges";
import { RecordTable } from "./RecordTable";

/** A list page has dozens of records, so fewer of those are shown at a time. */
const PAGES_SHOWN = { detail: 50, list: 10 };
const TYPING_MS = 200;

export function RunRecords({ run }: { run: Run }) {
  const asked = useAddress().searchParams;
  const filters = [...asked].filter(([name]) => FILTERS.some((each) => each === name));
  const offset = Number(asked.get("offset")) || 0;
  const done = run.matched + run.partial + run.rejected;
  const limit = run.record_count > 2 * done ? PAGES_SHOWN.list : PAGES_SHOWN.detail;
  const query: RecordQuery = { ...Object.fromEntries(filters), offset, limit };
  const found = useResource(() => listRecords(run.id, query), [JSON.stringify(query), done]);
  const total = found.data?.count ?? 0;

  const clear = (
    <button type="button" class="button quiet" onClick={() => filterOnly({})}>
      Clear the filters
    </button>
  );
  const none = filters.length ? (
    <Empty icon="page" title="Nothing passes these filters">
      Search for less, or clear the filters.
    </Empty>
  ) : (
    <Empty icon="page" title={isUnderWay(run) ? "No records yet" : "No records"}>
      {isUnderWay(run) ? "They appear as the run goes on." : "Start a new run to get some."}
    </Empty>
  );
  const fields = (prefix: string) =>
    run.labelled.map((name): [string, string] => [name, `${prefix} ${name}`]);

  return (
    <section class="pane" aria-label="Records">
      <div class="bar run-filters">
        <Search value={asked.get("search") ?? ""} />
        <Choice name="field" label="Where to search" any="In any field" options={fields("In")} />
        <Choice
          name="status"
          label="Status"
          any="Any status"
          options={STATUSES.map((status) => [status, `Only ${status}`])}
        />
        <Choice name="lacking" label="Empty field" any="Any record" options={fields("Without")} />
        <DoubtChoice run={run} />
        {filters.length > 0 && clear}
        <span class="muted push" role="status">
          {found.data && total <= limit && count(total, "page")}
        </span>
        <Pager
          noun="pages"
          offset={offset}
          size={limit}
          total={total}
          onChange={(next) => change({ offset: next || "" })}
        />
      </div>
      <div key={offset} class="scroll">
        <Loaded resource={found}>
          {({ results }) =>
            results.length ? <RecordTable columns={run.labelled} results={results} /> : none
          }
        </Loaded>
      </div>
    </section>
  );
}

function Search({ value }: { value: string }) {
  const [typed, setTyped] = useState(value);
  const sent = useRef(value);
  useEffect(() => {
    if (value !== sent.current) setTyped(value);
    sent.current = value;
  }, [value]);
  useEffect(() => {
    if (typed === sent.current) return;
    const timer = setTimeout(() => {
      sent.current = typed;
      filter({ search: typed });
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      type="search"
      aria-label="Search the records"
      placeholder="Search"
      maxLength={200}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
}

interface ChoiceProps {
  name: (typeof FILTERS)[number];
  label: string;
  /** The caption for no filter. */
  any: string;
  options: [value: string, caption: string][];
}

function Choice({ name, label, any, options }: ChoiceProps) {
  return (
    <select
      aria-label={label}
      value={useAddress().searchParams.get(name) ?? ""}
      onChange={(event) => filter({ [name]: event.currentTarget.value })}
    >
      <option value="">{any}</option>
      {options.map(([value, caption]) => (
        <option key={value} value={value}>
          {caption}
        </option>
      ))}
    </select>
  );
}

/** No field's name starts with an underscore. */
const ANY_DOUBT = "_any";

function DoubtChoice({ run }: { run: Run }) {
  const asked = useAddress().searchParams;
  const fields = run.columns.filter((name) => own(run.doubts, name));
  if (!fields.length) return null;
  const choose = (value: string) =>
    filter(
      value === ANY_DOUBT ? { has_doubt: "true", doubted: "" } : { has_doubt: "", doubted: value },
    );
  return (
    <select
      aria-label="Doubts"
      value={asked.get("doubted") ?? (asked.has("has_doubt") ? ANY_DOUBT : "")}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value="">Any cell</option>
      <option value={ANY_DOUBT}>With any doubt</option>
      {fields.map((name) => (
        <option key={name} value={name}>
          Doubted {name}
        </option>
      ))}
    </select>
  );
}
