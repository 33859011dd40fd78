import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { Empty } from "../../kit/Empty";
import { count, number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { Segments } from "../../kit/Segments";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { projectAddress, tabAddress, useChoice } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { WarningList } from "../runs/Warnings";
import { type Site, type Update, updates } from "./api";
import { moment, Quiet } from "./parts";

/** In the order of the table: what needs someone comes first. */
const STATES: Record<Update["state"], { title: string; tone: string }> = {
  held: { title: "Held back", tone: "danger" },
  failed: { title: "Failed", tone: "danger" },
  skipped: { title: "Skipped", tone: "warn" },
  fetching: { title: "Fetching", tone: "" },
  running: { title: "Running", tone: "" },
  comparing: { title: "Comparing", tone: "" },
  delivering: { title: "Delivering", tone: "" },
  waiting: { title: "Waiting", tone: "" },
  cancelled: { title: "Cancelled", tone: "" },
  delivered: { title: "Delivered", tone: "good" },
};
const VIEWS = { latest: "Latest", history: "History" };
const ROWS = 10;

const needsSomeone = ({ latest }: Site) =>
  Number(latest?.state === "held" || latest?.state === "failed");

interface Props {
  sites: Site[];
  reload: () => Promise<void>;
}

export function Updates({ sites, reload }: Props) {
  const { project } = useProject();
  const [view, setView] = useChoice("updates", VIEWS);
  const [start, starting] = useAction(() => updates.start(project.id, null).then(reload));
  if (!sites.length) {
    const add = (
      <a class="button primary" href={projectAddress(project.id)}>
        Add a site
      </a>
    );
    return (
      <section class="card">
        <Empty icon="folder" title="No sites yet" actions={add}>
          Add a site, label it and publish a version. It can then be kept up to date from here.
        </Empty>
      </section>
    );
  }
  return (
    <section class="card" aria-label="Updates">
      <div class="bar">
        <h2>Updates</h2>
        <Segments label="Updates to show" options={VIEWS} value={view} onChange={setView} />
        <Can ability="edit">
          <button type="button" class="button primary push" disabled={starting} onClick={start}>
            Update now
          </button>
        </Can>
      </div>
      {view === "latest" ? <Latest sites={sites} reload={reload} /> : <History sites={sites} />}
    </section>
  );
}

function Latest({ sites, reload }: Props) {
  const { project } = useProject();
  const [offset, setOffset] = useState(0);
  const ordered = [...sites].sort((a, b) => needsSomeone(b) - needsSomeone(a));
  return (
    <>
      <table class="table" aria-label="Sites">
        <thead>
          <tr>
            <th>Site</th>
            <th>State</th>
            <th>Outcome</th>
            <th class="number">Records</th>
            <th>Last delivered</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {ordered.slice(offset, offset + ROWS).map((site) => (
            <tr key={site.page_set}>
              <th scope="row">
                <a href={`${projectAddress(project.id, "table")}?set=${site.page_set}`}>
                  {site.name}
                </a>
              </th>
              {site.latest ? (
                <Outcome update={site.latest} />
              ) : (
                <td colSpan={2} class="muted">
                  Not updated yet
                </td>
              )}
              <td class="number">{site.record_count !== null && number(site.record_count)}</td>
              <td class="tight muted">{site.delivered_at && moment(site.delivered_at)}</td>
              <td class="tight">
                <Can ability="edit">
                  <Actions site={site} reload={reload} />
                </Can>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager noun="sites" offset={offset} size={ROWS} total={sites.length} onChange={setOffset} />
    </>
  );
}

function History({ sites }: Pick<Props, "sites">) {
  const { project } = useProject();
  const [offset, setOffset] = useState(0);
  const past = useResource(
    () => updates.list(project.id, { limit: ROWS, offset }),
    [offset, sites],
  );
  return (
    <Loaded resource={past}>
      {({ results, count }) =>
        count === 0 ? (
          <p class="padded muted">There has been no update yet.</p>
        ) : (
          <>
            <table class="table" aria-label="History">
              <thead>
                <tr>
                  <th>Site</th>
                  <th>State</th>
                  <th>Outcome</th>
                  <th>Started by</th>
                  <th>Started</th>
                </tr>
              </thead>
              <tbody>
                {results.map((update) => (
                  <tr key={update.id}>
                    <th scope="row">{update.site}</th>
                    <Outcome update={update} />
                    <td class="muted">{update.cause}</td>
                    <td class="tight muted">{moment(update.created_at)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager noun="updates" offset={offset} size={ROWS} total={count} onChange={setOffset} />
          </>
        )
      }
    </Loaded>
  );
}

function useRunAddress() {
  const { project } = useProject();
  return (run: Update["runs"][number], tab: string) =>
    `${tabAddress({ id: run.page_set, project: project.id }, tab)}?run=${run.id}`;
}

function Outcome({ update }: { update: Update }) {
  const { title, tone } = STATES[update.state];
  const [warning, ...more] = update.warnings;
  const addressOf = useRunAddress();
  return (
    <>
      <td class="tight">
        <span class={`badge ${warning && tone === "good" ? "warn" : tone}`}>{title}</span>
      </td>
      <td class="delivery-outcome">
        <p>{update.finished_at ? update.message : update.job?.message}</p>
        {warning && <p class="hint">{warning}</p>}
        {more.length > 0 && (
          <details class="hint">
            <summary>{count(more.length, "more warning")}</summary>
            <WarningList warnings={more} />
          </details>
        )}
        {update.state === "held" && (
          <div class="row wrap">
            {update.runs
              .filter((run) => run.is_held)
              .map((run) => (
                <a key={run.id} href={addressOf(run, "runs")}>
                  See run {run.number} of {run.name}
                </a>
              ))}
          </div>
        )}
      </td>
    </>
  );
}

function Actions({ site, reload }: { site: Site; reload: Props["reload"] }) {
  const { project } = useProject();
  const { latest, name } = site;
  const [accepting, setAccepting] = useState(false);
  const [act] = useAction((work: Promise<unknown>) => work.finally(reload));
  const addressOf = useRunAddress();
  if (latest && !latest.finished_at) {
    return <Quiet caption="Cancel" subject={name} onClick={() => act(updates.cancel(latest.id))} />;
  }
  const held = latest?.state === "held" && latest.runs.find((run) => run.is_held);
  if (!(latest && held)) {
    const start = () => act(updates.start(project.id, [site.page_set]));
    return <Quiet caption="Update" subject={name} onClick={start} />;
  }
  return (
    <div class="row">
      <Quiet caption="Accept" subject={name} onClick={() => setAccepting(true)} />
      <a class="button primary" href={addressOf(held, "repair")}>
        Repair
      </a>
      {accepting && (
        <Dialog
          danger
          title={`Deliver ${name} as it is?`}
          action="Accept and deliver"
          onSubmit={() => updates.accept(latest.id).finally(reload)}
          onClose={() => setAccepting(false)}
        >
          <p>Its records may be wrong or missing, and what is delivered cannot be called back.</p>
          <p>
            The next run that drifts is held back again. If the site is now as it will stay, choose
            “Accept as normal” on <a href={addressOf(held, "runs")}>the run</a> instead.
          </p>
        </Dialog>
      )}
    </div>
  );
}
