import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { count, percent } from "../../kit/format";
import { Icon, type IconName } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Can, useCan } from "../../shell/access";
import { day } from "../../shell/dates";
import { projectAddress, tabAddress } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { runAddress } from "../runs/address";
import { isUnderWay, type Run } from "../runs/api";
import { StatusCounts, verdictOf } from "../runs/badges";
import { DoubtCounts } from "../runs/Doubts";
import { useRefresh } from "../runs/useRefresh";
import { type Health, listHealth } from "./api";

/** In the order of the table: what needs someone comes first. */
const STATES: Record<Health["state"], { title: string; tone: string }> = {
  drifted: { title: "Drifted", tone: "danger" },
  failed: { title: "Failed", tone: "danger" },
  attention: { title: "Needs a look", tone: "warn" },
  unjudged: { title: "Not judged", tone: "" },
  outdated: { title: "Not up to date", tone: "" },
  not_run: { title: "Not run", tone: "" },
  unpublished: { title: "Not published", tone: "" },
  healthy: { title: "Healthy", tone: "good" },
};
const ORDER = Object.keys(STATES) as Health["state"][];
const MARKS: Record<string, IconName> = { good: "check", warn: "info", danger: "alert" };
const WARNINGS_SHOWN = 3;

export function HealthScreen() {
  const { project } = useProject();
  const health = useResource(() => listHealth(project.id), []);
  useRefresh(health, (sets) => sets.some(({ runs }) => runs.some(isUnderWay)));
  const overview = (
    <a class="button primary" href={projectAddress(project.id)}>
      Go to the overview
    </a>
  );
  return (
    <div class="sheet">
      <h1>Health</h1>
      <section class="card">
        <Loaded resource={health}>
          {(sets) =>
            sets.length ? (
              <Sets sets={sets} />
            ) : (
              <Empty icon="gauge" title="No page sets yet" actions={overview}>
                Make one for each site. This screen then shows which sites have changed.
              </Empty>
            )
          }
        </Loaded>
      </section>
    </div>
  );
}

function Sets({ sets }: { sets: Health[] }) {
  const groups = ORDER.map((state) => ({
    ...STATES[state],
    members: sets.filter((each) => each.state === state),
  })).filter(({ members }) => members.length);
  return (
    <>
      <div class="bar">
        <h2>{count(sets.length, "page set")}</h2>
        {groups.map(({ title, tone, members }) => (
          <span key={title} class={`badge ${tone}`}>
            {title}: {members.length}
          </span>
        ))}
      </div>
      <table class="table health" aria-label="Health">
        <thead>
          <tr>
            <th>Page set</th>
            <th>State</th>
            <th>Judged by</th>
            <th>Version</th>
            <th>Runs, oldest first</th>
          </tr>
        </thead>
        <tbody>
          {groups.flatMap(({ members }) =>
            members.map((health) => <Row key={health.page_set} health={health} />),
          )}
        </tbody>
      </table>
    </>
  );
}

function Row({ health }: { health: Health }) {
  const { project } = useProject();
  const { state, version, scores, runs } = health;
  const canEdit = useCan("edit");
  const tab = (name: string) => tabAddress({ id: health.page_set, project: project.id }, name);
  const telling = runs.find((run) => run.id === health.run);
  return (
    <tr>
      <th scope="row">
        <a href={tab("runs")}>{health.name}</a>
      </th>
      <td class="tight">
        <span class={`badge ${STATES[state].tone}`}>{STATES[state].title}</span>
      </td>
      <td>
        {telling ? (
          <Latest run={telling} health={health} />
        ) : (
          canEdit && (
            <a href={tab(version ? "runs" : "versions")}>
              {version ? "Start a run" : "Publish a version"}
            </a>
          )
        )}
      </td>
      <td class="tight">
        {version && <a href={tab("versions")}>Version {version}</a>}
        {scores && scores.f1 !== null && (
          <p class="hint">
            F1 {percent(scores.f1)}
            {!scores.unseen && ", on its own pages"}
          </p>
        )}
      </td>
      <td class="tight">
        <div class="health-runs">
          {[...runs].reverse().map((run) => {
            const { tone, text } = verdictOf(run);
            const label = `Run ${run.number}, ${day(run.created_at)}: ${text}`;
            return (
              <a
                key={run.id}
                class={tone}
                href={runAddress(project.id, run)}
                title={label}
                aria-label={label}
              >
                <Icon name={MARKS[tone] ?? "M5 8h6"} size={13} />
              </a>
            );
          })}
        </div>
      </td>
    </tr>
  );
}

function Latest({ run, health }: { run: Run; health: Health }) {
  const { project } = useProject();
  const { verdict, warnings = [] } = run.check ?? {};
  const more = warnings.length - WARNINGS_SHOWN;
  const isCurrent = run.version_number === health.version;
  const repair = tabAddress({ id: run.page_set, project: project.id }, "repair");
  return (
    <>
      <div class="row wrap">
        <a href={runAddress(project.id, run)}>Run {run.number}</a>
        <span class="muted">{day(run.created_at)}</span>
        <StatusCounts run={run} />
        {isCurrent && (verdict === "drifted" || verdict === "attention") && (
          <Can ability="edit">
            <a href={`${repair}?run=${run.id}`}>Repair</a>
          </Can>
        )}
      </div>
      {run.job?.error && <p>{run.job.error}</p>}
      {warnings.slice(0, WARNINGS_SHOWN).map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
      {more > 0 && <p class="hint">and {count(more, "more warning")}</p>}
      <DoubtCounts run={run} />
      {isCurrent && health.state === "outdated" && (
        <p class="hint">Newer pages have been uploaded, and not run.</p>
      )}
      {!isCurrent && (
        <p class="hint">It used version {run.version_number}, which is not the current one.</p>
      )}
    </>
  );
}
