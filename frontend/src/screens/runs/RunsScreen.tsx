import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { DeleteButton } from "../../kit/RenameDelete";
import { Can, useCan } from "../../shell/access";
import { day, timeOfDay } from "../../shell/dates";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { tally } from "../changes/cells";
import { listVersions } from "../versions/api";
import { runAddress } from "./address";
import { isUnderWay, listRuns, type Run, removeRun } from "./api";
import { StatusCounts, Verdict } from "./badges";
import { NewRun } from "./NewRun";
import { RunScreen } from "./RunScreen";
import { useRefresh } from "./useRefresh";

const RUNS_SHOWN = 25;

export function RunsScreen() {
  const [id] = useParameter("run");
  return id ? <RunScreen key={id} id={Number(id)} /> : <Runs />;
}

function Runs() {
  const { pageSet } = usePageSet();
  const canEdit = useCan("edit");
  const [offset, setOffset] = useState(0);
  const [starting, setStarting] = useState(false);
  const runs = useResource(() => listRuns(pageSet.id, { offset, limit: RUNS_SHOWN }), [offset]);
  const versions = useResource(() => listVersions(pageSet.id), []);
  useRefresh(runs, ({ results }) => results.some(isUnderWay));

  const start = canEdit && (
    <button type="button" class="button primary" onClick={() => setStarting(true)}>
      <Icon name="plus" />
      New run
    </button>
  );
  const toVersions = (
    <a class="button primary" href={tabAddress(pageSet, "versions")}>
      Go to versions
    </a>
  );
  const none = (published: boolean) => (
    <Empty icon="gauge" title="No runs yet" actions={published ? start : toVersions}>
      A run applies a version to a batch of pages, keeps the records, and tells you if the site has
      changed. {!published && "It needs a published version."}
    </Empty>
  );

  return (
    <div class="sheet">
      <section class="card">
        <div class="bar">
          <h2>Runs</h2>
          <span class="push" />
          <Pager
            noun="runs"
            offset={offset}
            size={RUNS_SHOWN}
            total={runs.data?.count ?? 0}
            onChange={setOffset}
          />
          {Boolean(runs.data?.count) && start}
        </div>
        <Loaded resource={versions}>
          {(published) => (
            <Loaded resource={runs}>
              {({ count, results }) => (
                <>
                  {count ? (
                    <RunTable runs={results} onDeleted={runs.reload} />
                  ) : (
                    none(published.length > 0)
                  )}
                  {starting && <NewRun versions={published} onClose={() => setStarting(false)} />}
                </>
              )}
            </Loaded>
          )}
        </Loaded>
      </section>
    </div>
  );
}

function RunTable({ runs, onDeleted }: { runs: Run[]; onDeleted: () => void }) {
  const { pageSet } = usePageSet();
  const hasChanges = runs.some((run) => run.changes);
  return (
    <table class="table runs" aria-label="Runs">
      <thead>
        <tr>
          <th>Run</th>
          <th>Outcome</th>
          <th>On</th>
          <th class="number">Version</th>
          <th>Pages</th>
          <th class="number">Records</th>
          {hasChanges && <th>Changes</th>}
          <th>Started</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.id}>
            <th scope="row" class="tight">
              <a href={runAddress(pageSet.project, run)}>Run {run.number}</a>
            </th>
            <td class="tight">
              <Verdict run={run} />
            </td>
            <td class="wide clip">{run.batch_name || "All pages"}</td>
            <td class="number">{run.version_number}</td>
            <td class="tight">
              {isUnderWay(run) ? (
                <progress value={run.job?.progress ?? 0} aria-label={`Run ${run.number}`} />
              ) : (
                <StatusCounts run={run} />
              )}
            </td>
            <td class="number">{number(run.record_count)}</td>
            {hasChanges && <td class="tight">{run.changes && tally(run.changes)}</td>}
            <td class="tight">
              {day(run.created_at)}, {timeOfDay(run.created_at)}
              {run.author && <span class="muted"> by {run.author}</span>}
            </td>
            <td class="tight">
              {!isUnderWay(run) && (
                <Can ability="edit">
                  <DeleteButton
                    name={`run ${run.number}`}
                    consequence={`Its ${count(run.record_count, "record")} go with it. The pages stay.`}
                    onDelete={() => removeRun(run.id).then(onDeleted)}
                  />
                </Can>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
