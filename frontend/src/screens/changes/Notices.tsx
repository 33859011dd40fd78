/** Why a table may be behind its site, or lack something. */
import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import { NoteList } from "../pages/NoteList";
import { runAddress } from "../runs/address";
import { WarningList } from "../runs/Warnings";
import { show } from "./address";
import { type Comparison, compareAgain, type SiteTable } from "./api";

export function warningsOf({ held, comparison }: SiteTable): string[] {
  const heldBack = held.map((run) => `Run ${run.number} of ${run.name} is held back.`);
  return [...heldBack, ...(comparison?.warnings ?? [])];
}

export function Notices({ table, onChanged }: { table: SiteTable; onChanged: () => unknown }) {
  const { project } = useProject();
  const [compare, busy] = useAction(() => compareAgain(table.page_set).then(onChanged));
  const again = (
    <Can ability="edit">
      <button type="button" class="button" disabled={busy} onClick={compare}>
        Compare again
      </button>
    </Can>
  );
  const found = table.comparison;
  return (
    <>
      {table.held.map((run) => (
        <Banner
          key={run.id}
          tone="danger"
          action={
            <a class="button" href={runAddress(project.id, run)}>
              Open the run
            </a>
          }
        >
          <strong>
            Run {run.number} of {run.name} has drifted, and is held back.
          </strong>{" "}
          The table takes nothing from it until someone repairs the site or accepts the run.
        </Banner>
      ))}
      {table.state === "failed" && (
        <Banner tone="danger" action={again}>
          <strong>The latest run was not compared.</strong> {table.error || "It was cancelled."}
        </Banner>
      )}
      {found && (found.warnings.length > 0 || found.withheld > 0) && (
        <Banner tone="warn" action={again}>
          {found.withheld > 0 && (
            <p>
              <strong>{count(found.withheld, "change is", "changes are")} not proven,</strong> and
              left out.{" "}
              <button
                type="button"
                class="record-key"
                onClick={() => show({ view: "", doubted: 1, search: "", offset: "" })}
              >
                Show the records in doubt
              </button>
            </p>
          )}
          <WarningList warnings={found.warnings} />
          {found.lost.length > 0 && <Lost comparison={found} onChanged={onChanged} />}
          <NoteList title="Repeated keys" notes={found.repeated} />
          <NoteList title="Records with no key" notes={found.keyless} />
        </Banner>
      )}
    </>
  );
}

function Lost({ comparison, onChanged }: { comparison: Comparison; onChanged: () => unknown }) {
  const { lost, page_set } = comparison;
  const [isAsking, setAsking] = useState(false);
  return (
    <div>
      No record counts as gone while {count(lost.length, "page")} of the list cannot be read.{" "}
      <Can ability="edit">
        <button type="button" class="record-key" onClick={() => setAsking(true)}>
          Stop waiting…
        </button>
      </Can>
      {isAsking && (
        <Dialog
          danger
          title={`Stop waiting for ${count(lost.length, "page")}?`}
          action="Stop waiting"
          onSubmit={() => compareAgain(page_set, lost).then(onChanged)}
          onClose={() => setAsking(false)}
        >
          <ul class="notes" tabIndex={0}>
            {lost.map((name) => (
              <li key={name}>{name}</li>
            ))}
          </ul>
          <p>
            Records that no other page has are then gone, and are delivered as gone. Fetches keep
            trying: if a page comes back, so do its records.
          </p>
        </Dialog>
      )}
    </div>
  );
}
