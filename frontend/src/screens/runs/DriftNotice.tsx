import { FieldTag } from "../../kit/FieldTag";
import { Icon } from "../../kit/Icon";
import { Can } from "../../shell/access";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { filterOnly } from "./address";
import type { Finding, Run } from "./api";

/** What drifted in a run, by how much and where, and what can be done about it. */
export function DriftNotice({ run }: { run: Run }) {
  const { pageSet } = usePageSet();
  if (!run.drift?.length) return null;
  const baseline = run.batch ? `&baseline=${run.batch}` : "";
  return (
    <section class="banner danger drift" aria-label="Drift">
      <Icon name="alert" />
      <div>
        <div class="row wrap">
          <strong>
            These pages are unlike those that version {run.version_number} was published on, so
            records may be wrong or missing.
          </strong>
          <span class="push" />
          <Can ability="edit">
            <a
              class="button"
              title="If the records are right, publish a version with these pages as its baseline."
              href={`${tabAddress(pageSet, "versions")}?publish${baseline}`}
            >
              Accept as normal
            </a>
            <a class="button primary" href={`${tabAddress(pageSet, "repair")}?run=${run.id}`}>
              Repair
            </a>
          </Can>
        </div>
        <ul>
          {run.drift.map((finding, index) => (
            <Entry key={finding.message} finding={finding} index={index} />
          ))}
        </ul>
      </div>
    </section>
  );
}

const quoted = (texts: string[]) => texts.map((text) => `“${text}”`).join(", ");

function Entry({ finding, index }: { finding: Finding; index: number }) {
  const [shown] = useParameter("finding");
  const isShown = shown === String(index);
  const { field, message, examples_before, examples_after, example_pages } = finding;
  return (
    <li>
      {field === null ? <span class="muted">Whole pages</span> : <FieldTag name={field} />}
      <div>
        <p>{message}</p>
        <p class="hint">
          {examples_after.length > 0 &&
            `Now ${quoted(examples_after)}; before, ${quoted(examples_before)}. `}
          {example_pages.length > 0 && `Seen on ${example_pages.join(", ")}.`}
        </p>
      </div>
      <button
        type="button"
        class="button"
        aria-pressed={isShown}
        onClick={() => filterOnly({ finding: isShown ? "" : index })}
      >
        {isShown && <Icon name="check" />}
        Show these pages
      </button>
    </li>
  );
}
