import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { count, percent } from "../../kit/format";
import { Icon, type IconName } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { day } from "../../shell/dates";
import { projectAddress, tabAddress } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { runAddress } from "../runs/address";
import { isUnderWay, type Run } from "../runs/api";
import { StatusCounts, verdictOf } from "../runs/badges";
import { useRefresh } from "../runs/useRefresh";
import { type Health, listHealth } from "./api";

/** In the order of the table: what needs someone comes first. */
const STATES: Record<Health["state"], { title: string; tone: string }> = {
  drifted: { title: "Drifted", tone: "danger" },
  failed: { title: "Failed", tone: "danger" },
  attention: { title: "Incomplete", tone: "warn" },
  unjudged: { title: "Not judged", tone: "" },
  not_run: { title: "Not run", tone: "" },
  unpublished: { title: "Not published", tone: "" },
  healthy: { title: "Healthy", tone: "good" },
};
const ORDER = Object.keys(STATES) as Health["state"][];
const MARKS: Record<string, IconName> = { good: "check", danger: "alert" };
const FINDINGS_SHOWN = 2;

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
            {members.length} {title.toLowerCase()}
          </span>
        ))}
      </div>
      <table class="table health" aria-label="Health">
        <thead>
          <tr>
            <th>Page set</th>
            <th>State</th>
            <th>Latest run</th>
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
  const tab = (name: string) => tabAddress({ id: health.page_set, project: project.id }, name);
  const telling = runs.find((run) => run.state === (state === "failed" ? "failed" : "succeeded"));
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
          <Latest run={telling} current={version} />
        ) : (
          <a href={tab(version ? "runs" : "versions")}>
            {version ? "Start a run" : "Publish a version"}
          </a>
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

function Latest({ run, current }: { run: Run; current: number | null }) {
  const { project } = useProject();
  const findings = run.drift ?? [];
  const more = findings.length - FINDINGS_SHOWN;
  return (
    <>
      <div class="row wrap">
        <a href={runAddress(project.id, run)}>Run {run.number}</a>
        <span class="muted">{day(run.created_at)}</span>
        <StatusCounts run={run} />
      </div>
      {run.job?.error && <p>{run.job.error}</p>}
      {findings.slice(0, FINDINGS_SHOWN).map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
      {more > 0 && <p class="hint">and {count(more, "more finding")}</p>}
      {run.state === "succeeded" && !run.measures?.conclusive && (
        <p class="hint">
          {run.measures ? "Too few pages to judge drift." : "Its version has no baseline."}
        </p>
      )}
      {run.version_number !== current && (
        <p class="hint">It used version {run.version_number}, which is not the current one.</p>
      )}
    </>
  );
}
