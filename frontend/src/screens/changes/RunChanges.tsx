/** On a run's screen: what it changed in its site's table, or why it is not there. */
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { count } from "../../kit/format";
import { Can } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { useProject } from "../../shell/scopes";
import type { Run } from "../runs/api";
import { useRefresh } from "../runs/useRefresh";
import { tableAddress } from "./address";
import { acceptRun, getRunStanding } from "./api";
import { tally } from "./cells";

export function RunChanges({ run }: { run: Run }) {
  const { project } = useProject();
  const standing = useResource(() => getRunStanding(run.id), [run.state]);
  useRefresh(standing, ({ state }) => state === "waiting");
  const { state, comparison } = standing.data ?? {};
  const link = (caption: string, wanted = {}) => (
    <a class="button" href={tableAddress(project.id, { set: run.page_set, ...wanted })}>
      {caption}
    </a>
  );
  if (comparison) {
    const action = link("See the changes", { view: "changes", comparison: comparison.number });
    return (
      <Banner action={action}>
        In the site's table: <strong>{tally(comparison)}</strong>.
        {comparison.withheld > 0 &&
          ` ${count(comparison.withheld, "more change is", "more changes are")} not proven.`}
      </Banner>
    );
  }
  if (state === "held") {
    const accept = (
      <Can ability="edit">
        <Confirm
          action="Accept"
          subject={`run ${run.number} into the table`}
          onConfirm={() => acceptRun(run.id).then(standing.set)}
        >
          Its records count as changes, and are delivered. Pages that were rejected or are in doubt
          still change nothing. The next run is judged by the same baseline.
        </Confirm>
      </Can>
    );
    return <Banner action={accept}>This run is held back from the site's table.</Banner>;
  }
  if (state === "waiting") return <Banner>Its records are about to be compared.</Banner>;
  if (state === "failed") {
    return (
      <Banner tone="warn" action={link("Open the table")}>
        Its records were not compared.
      </Banner>
    );
  }
  if (state !== "no_key" || run.number === 1) return null;
  return (
    <Banner action={link("Choose a key")}>With a key, each run tells what has changed.</Banner>
  );
}
