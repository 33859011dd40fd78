import { count } from "../../kit/format";
import { notify, notifyError } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { isActive, useProject } from "../../shell/scopes";
import { type Action, act, type Site, setRunsOnUpload } from "./api";

interface Props {
  sites: Site[];
  extent: "all" | "listed" | "ticked";
  onDone: () => Promise<void>;
}

const VERBS: Record<Action, { verb: string; help: string; dueIn: Site["state"][] }> = {
  learn: {
    verb: "Learn",
    help: "Learn the template, and propose labels for the fields that have none",
    dueIn: ["not_learnt", "unlabelled"],
  },
  accept: {
    verb: "Accept",
    help: "Take the proposed labels. A doubted one keeps its doubt",
    dueIn: ["proposed"],
  },
  publish: { verb: "Publish", help: "Make each draft a version", dueIn: ["unpublished"] },
  run: { verb: "Run", help: "Apply each current version to all its pages", dueIn: ["not_run"] },
};
const ACTIONS = Object.keys(VERBS) as Action[];

/** Learning again is slow and seldom wanted, so a labelled site has to be ticked for it. */
const lacksLabels = ({ actions, version }: Site) => version === null && actions.join() === "learn";

export function Actions({ sites, extent, onDone }: Props) {
  const { project } = useProject();
  const isDue = (action: Action) => (site: Site) => VERBS[action].dueIn.includes(site.state);
  // Nobody has seen the values of a site that is still being read.
  const atRest = sites.filter((site) => !isActive(site.job) && !site.is_stale);
  const subjectsOf = (action: Action) =>
    atRest
      .filter((site) => site.actions.includes(action))
      .filter((site) => action !== "learn" || extent === "ticked" || lacksLabels(site));
  const next = (["accept", "publish", "run", "learn"] as const).find((action) =>
    subjectsOf(action).some(isDue(action)),
  );

  const [perform, busy] = useAction(async (action: Action) => {
    const { done, skipped } = await act(project.id, action, subjectsOf(action));
    await onDone();
    if (action === "accept" && done.length) {
      notify(`Accepted the proposals of ${count(done.length, "site")}.`);
    }
    if (skipped.length) {
      notifyError(skipped.map(({ name, reason }) => `${name}: ${reason}`).join(" "));
    }
  });
  const areAutomatic = sites.every((site) => site.runs_on_upload);
  const [automate] = useAction(async () => {
    for (const site of sites) await setRunsOnUpload(site.page_set, !areAutomatic);
    await onDone();
  });

  return (
    <div class="row wrap push">
      {extent === "ticked" && (
        <button type="button" class="button quiet" onClick={automate}>
          {areAutomatic ? "Stop running on upload" : "Run on each upload"}
        </button>
      )}
      {ACTIONS.map((action) => {
        const { length } = subjectsOf(action);
        const isAll = extent === "all" && (length === sites.length || !length);
        return (
          <button
            key={action}
            type="button"
            class={action === next ? "button primary" : "button"}
            title={VERBS[action].help}
            disabled={busy || !length}
            onClick={() => perform(action)}
          >
            {VERBS[action].verb} {isAll ? "all" : count(length, "site")}
          </button>
        );
      })}
    </div>
  );
}
