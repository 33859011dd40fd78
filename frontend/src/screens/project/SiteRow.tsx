import type { Schemas } from "../../api/types";
import { count, number } from "../../kit/format";
import { useCan } from "../../shell/access";
import { recentDay, timeOfDay } from "../../shell/dates";
import { tabAddress } from "../../shell/routing";
import { isActive, useProject } from "../../shell/scopes";
import { runAddress } from "../runs/address";
import { removePageSet, renamePageSet, type Site } from "./api";
import { Controls } from "./Controls";
import { SiteCell } from "./SiteCell";
import type { Corrections } from "./useCorrections";

/** Each state's words and tone, and the tab in which it is dealt with. */
const STATES: Record<Site["state"], [text: string, tone: string, tab: string]> = {
  failed: ["Failed", "danger", "pages"],
  drifted: ["Drifted", "danger", "runs"],
  unlabelled: ["Not labelled", "warn", "label"],
  not_learnt: ["Not learnt", "", "pages"],
  proposed: ["Proposed", "proposed", "label"],
  unpublished: ["Not published", "", "versions"],
  not_run: ["To run", "", "runs"],
  attention: ["Needs a look", "warn", "runs"],
  no_pages: ["No pages", "", "pages"],
  ready: ["Ready", "good", "runs"],
};
const JOB_TABS: Record<string, string> = {
  fetch: "source",
  learn: "pages",
  publish: "versions",
  run: "runs",
  compare_records: "runs",
};

interface Props {
  site: Site;
  /** When a schedule is next due for it. */
  nextRun?: string;
  waiting?: Schemas["Waiting"];
  isTicked: boolean;
  onTick: (isWanted: boolean) => void;
  onChange: () => void;
  corrections: Corrections;
}

export function SiteRow({
  site,
  nextRun,
  waiting,
  isTicked,
  onTick,
  onChange,
  corrections,
}: Props) {
  const pageSet = { id: site.page_set, project: useProject().project.id };
  const canEdit = useCan("edit");
  const { job, name, rejected } = site;
  const [text, tone, tab] = STATES[site.state];
  const isByRun = site.state === site.last_run?.verdict;
  const telling = isByRun && site.last_run && { id: site.last_run.id, page_set: pageSet.id };
  const isWorking = job !== null && job.state !== "failed";
  return (
    <tr aria-busy={isActive(job) || site.is_stale}>
      <th scope="row" class="site-name">
        <div class="row">
          {canEdit && (
            <input
              type="checkbox"
              aria-label={`Tick ${name}`}
              checked={isTicked}
              onChange={(event) => onTick(event.currentTarget.checked)}
            />
          )}
          <a
            class="clip"
            href={tabAddress(pageSet, site.revision ? "label" : "pages")}
            title={name}
          >
            {name}
          </a>
        </div>
        <div class="row wrap hint site-facts">
          <a
            class={`badge ${isWorking ? "" : tone}`}
            href={
              !job && telling
                ? runAddress(pageSet.project, telling)
                : tabAddress(pageSet, JOB_TABS[job?.kind ?? ""] ?? tab)
            }
          >
            {job ? `${job.title}${isWorking ? "…" : " failed"}` : text}
          </a>
          <span>{count(site.page_count, "page")}</span>
          {rejected[0] && (
            <a class="badge warn" href={tabAddress(pageSet, "label", rejected[0].page)}>
              {rejected.length} of {site.pages_read} rejected
            </a>
          )}
          {waiting && (
            <a href={`${tabAddress(pageSet, "annotate", waiting.page)}&order=mine`}>
              Annotate {count(waiting.count, "page")}
            </a>
          )}
        </div>
        {job?.error && <p class="hint">{[job.error, ...job.warnings].join(" ")}</p>}
        {canEdit && (
          <div class="on-hover">
            <Controls
              kind="page-sets"
              thing={{ id: pageSet.id, name }}
              stays="The project's fields stay."
              onRename={(next) => renamePageSet(pageSet.id, next).then(onChange)}
              onDelete={() => removePageSet(pageSet.id).then(onChange)}
            />
          </div>
        )}
      </th>
      {site.cells.map((cell) => (
        <SiteCell key={cell.field} site={site} cell={cell} corrections={corrections} />
      ))}
      <td class="site-run">
        <LastRun site={site} project={pageSet.project} />
        {nextRun && (
          <p class="hint">
            next {recentDay(nextRun)}, {timeOfDay(nextRun)}
          </p>
        )}
        {site.runs_on_upload && <p class="hint">runs on each upload</p>}
      </td>
    </tr>
  );
}

function LastRun({
  site: { last_run: run, page_set, state },
  project,
}: {
  site: Site;
  project: number;
}) {
  if (!run) return <span class="muted">never</span>;
  const news = [
    run.verdict === "drifted" && state !== "drifted" && "drifted",
    ...(["changed", "new", "gone"] as const).map(
      (kind) => run.changes?.[kind] && `${number(run.changes[kind])} ${kind}`,
    ),
    run.doubts > 0 && count(run.doubts, "doubt"),
    run.rejected > 0 && `${run.rejected} rejected`,
  ].filter(Boolean);
  return (
    <a href={runAddress(project, { id: run.id, page_set })} title={`Open run ${run.number}`}>
      {recentDay(run.finished_at)},{" "}
      {news.join(", ") || (run.changes ? "no change" : count(run.record_count, "record"))}
    </a>
  );
}
