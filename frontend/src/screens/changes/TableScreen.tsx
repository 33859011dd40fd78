import { useEffect, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { useCan } from "../../shell/access";
import { recentDay, timeOfDay } from "../../shell/dates";
import { navigate, projectAddress, tabAddress } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { TableDialog, Warnings } from "../download/TableDialog";
import { useRefresh } from "../runs/useRefresh";
import { filter, tableAddress, useAsked } from "./address";
import { getKey, getTable, listTables, type SiteTable } from "./api";
import { Changes, useComparison } from "./Changes";
import { tally } from "./cells";
import { History } from "./History";
import { JoinDialog, JoinOffer } from "./Joins";
import { KeyDialog, KeyOffer } from "./Key";
import { Notices, warningsOf } from "./Notices";
import { Rows } from "./Rows";

/** A scheduled run may end while the screen is open. */
const IDLE_REFRESH_MS = 10_000;

export function TableScreen() {
  const { project } = useProject();
  const wanted = Number(useAsked()("set"));
  const resource = useResource(async () => {
    const [sites, key] = await Promise.all([listTables(project.id), getKey(project.id)]);
    const id = wanted || sites[0]?.page_set;
    const table = id ? await getTable(id) : undefined;
    if (table && !sites.some((site) => site.page_set === table.page_set)) {
      throw new Error("This project has no such page set.");
    }
    return { sites, keyFields: key.fields, table };
  }, [wanted]);
  useRefresh(resource, ({ table }) => table?.state === "waiting");
  useEffect(() => {
    const timer = setInterval(() => document.hidden || resource.reload(), IDLE_REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const toSites = (
    <a class="button primary" href={projectAddress(project.id)}>
      Add a site
    </a>
  );
  return (
    <Loaded resource={resource}>
      {({ table, ...rest }) =>
        table ? (
          <Site key={table.page_set} table={table} {...rest} onChanged={resource.reload} />
        ) : (
          <Empty icon="page" title="No table yet" actions={toSites}>
            Each site gets a table that is kept up to date from run to run.
          </Empty>
        )
      }
    </Loaded>
  );
}

interface Props {
  table: SiteTable;
  sites: { page_set: number; name: string }[];
  keyFields: string[];
  onChanged: () => Promise<unknown>;
}

function Site(props: Props) {
  const { table, onChanged } = props;
  const { project } = useProject();
  const canEdit = useCan("edit");
  const asked = useAsked();
  const { comparison, columns, state } = table;
  const toRuns = (
    <a
      class="button primary"
      href={tabAddress({ id: table.page_set, project: project.id }, "runs")}
    >
      Go to its runs
    </a>
  );
  let body = <Rows table={table} keyFields={props.keyFields} />;
  if (!columns.length) {
    body = (
      <Empty icon="gauge" title={`${table.name} has no records yet`} actions={toRuns}>
        Its table is made of runs. Label its pages, publish a version, and run that.
      </Empty>
    );
  } else if (state === "waiting" && !comparison) {
    body = <p class="loading">Making the table…</p>;
  } else if (comparison && asked("view") === "changes") {
    body = <Changes latest={comparison} columns={columns} />;
  }
  const row = Number(asked("row"));
  return (
    <div class="pane fill site-table">
      <Heading {...props} />
      {state === "no_key" && columns.length > 0 && (
        <KeyOffer key={columns.join()} onSet={onChanged} />
      )}
      {canEdit && props.sites.length > 1 && <JoinOffer table={table} onChanged={onChanged} />}
      <Notices table={table} onChanged={onChanged} />
      <div class="site-panes">
        {body}
        {comparison && row > 0 && <History key={row} row={row} at={comparison} />}
      </div>
    </div>
  );
}

function Heading({ table, sites, keyFields, onChanged }: Props) {
  const { project } = useProject();
  const canEdit = useCan("edit");
  const [dialog, open] = useState<"key" | "joins" | "download">();
  const { comparison } = table;
  const asked = useAsked();
  const view = comparison && asked("view") === "changes" ? "changes" : "";
  const shared = { onClose: () => open(undefined) };
  const joined = table.joins.map(({ target_name }) => target_name).join(", ");
  return (
    <div class="bar">
      <h1 class={sites.length > 1 ? "unseen" : "clip"}>{table.name}</h1>
      {sites.length > 1 && (
        <select
          aria-label="Site"
          value={table.page_set}
          onChange={({ currentTarget }) =>
            navigate(tableAddress(project.id, { set: currentTarget.value, view }))
          }
        >
          {sites.map(({ page_set, name }) => (
            <option key={page_set} value={page_set}>
              {name}
            </option>
          ))}
        </select>
      )}
      {comparison && (
        <Segments
          label="View"
          options={{ "": "Records", changes: "Changes" }}
          value={view}
          onChange={(value) => filter({ view: value })}
        />
      )}
      <span class="muted clip fill" role="status">
        {table.state === "waiting"
          ? "Comparing the latest run…"
          : comparison &&
            `${count(comparison.record_count, "record")} as of ${recentDay(comparison.moment)}, ${timeOfDay(comparison.moment)}: ${tally(comparison)}`}
      </span>
      <button type="button" class="button quiet" disabled={!canEdit} onClick={() => open("key")}>
        <span class="clip">Key: {keyFields.join(" and ") || "none"}</span>
      </button>
      <button type="button" class="button quiet" disabled={!canEdit} onClick={() => open("joins")}>
        <span class="clip">Detail pages: {joined || "none"}</span>
      </button>
      {table.columns.length > 0 && (
        <button type="button" class="button" onClick={() => open("download")}>
          <Icon name="download" />
          Download {view ? "these changes" : "these records"}
        </button>
      )}
      {dialog === "key" && <KeyDialog {...shared} current={keyFields} onSet={onChanged} />}
      {dialog === "joins" && <JoinDialog {...shared} table={table} onChanged={onChanged} />}
      {dialog === "download" && <Download {...shared} table={table} isChanges={Boolean(view)} />}
    </div>
  );
}

function Download(props: { table: SiteTable; isChanges: boolean; onClose: () => void }) {
  const { table, isChanges, onClose } = props;
  const comparison = useComparison(table.comparison);
  const warnings = warningsOf(table);
  const span = comparison ? `in comparison ${comparison}` : "between the first run and the latest";
  return (
    <TableDialog
      title={`Download the ${isChanges ? "changes" : "table"} of ${table.name}`}
      address={`/api/v1/page-sets/${table.page_set}/${isChanges ? "changes" : "rows"}`}
      query={isChanges ? (comparison ? { comparison } : { after: 1 }) : {}}
      isDraft
      doubtful={warnings.length > 0}
      onClose={onClose}
    >
      <p class="muted">
        {isChanges
          ? `A row for each record that is new, changed or gone ${span}, with the old values.`
          : "A row for each record, with its details and its key."}
      </p>
      <Warnings title="The table may be behind the site, or incomplete." warnings={warnings} />
    </TableDialog>
  );
}
