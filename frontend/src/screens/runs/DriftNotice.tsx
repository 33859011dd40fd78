import { FieldTag } from "../../kit/FieldTag";
import { Icon } from "../../kit/Icon";
import { Can } from "../../shell/access";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { filterOnly } from "./address";
import type { Finding, Run } from "./api";
import { DoubtCounts } from "./Doubts";

/** What is wrong with a run, or could not be checked, and what can be done about it. */
export function DriftNotice({ run }: { run: Run }) {
  const { check, drift } = run;
  if (!check || check.verdict === "healthy") return null;
  if (!drift?.length) {
    return (
      <section
        class={check.verdict === "attention" ? "banner warn drift" : "banner drift"}
        aria-label="Check"
      >
        <Icon name={check.verdict === "attention" ? "alert" : "info"} />
        <div>
          <div class="row">
            <p>{check.warnings.join(" ")}</p>
            <Remedies run={run} />
          </div>
          <DoubtCounts run={run} />
        </div>
      </section>
    );
  }
  const remarks = check.warnings.filter((text) => !drift.some(({ message }) => message === text));
  return (
    <section class="banner danger drift" aria-label="Drift">
      <Icon name="alert" />
      <div>
        <div class="row wrap">
          <strong>
            These pages are unlike those that version {run.version_number} was published on, so
            records may be wrong or missing.
          </strong>
          <Remedies run={run} />
        </div>
        <ul>
          {drift.map((finding, index) => (
            <Entry key={finding.message} finding={finding} index={index} />
          ))}
        </ul>
        {remarks.length > 0 && <p>{remarks.join(" ")}</p>}
        <DoubtCounts run={run} />
      </div>
    </section>
  );
}

function Remedies({ run }: { run: Run }) {
  const { pageSet } = usePageSet();
  const verdict = run.check?.verdict;
  // A new baseline mends no partial page, and a smaller one would only judge less.
  const mayBeNormal =
    verdict === "unjudged"
      ? run.page_count > (run.measures?.baseline.pages ?? 0)
      : verdict === "drifted" || !(run.partial || run.rejected);
  const baseline = run.batch ? `baseline=${run.batch}` : `baseline=run&run=${run.id}`;
  return (
    <Can ability="edit">
      <span class="push" />
      {mayBeNormal && (
        <a
          class="button"
          title="If the records are right, publish a version with these pages as its baseline."
          href={`${tabAddress(pageSet, "versions")}?publish&${baseline}`}
        >
          Accept as normal
        </a>
      )}
      {verdict !== "unjudged" && (
        <a
          class={verdict === "drifted" ? "button primary" : "button"}
          href={`${tabAddress(pageSet, "repair")}?run=${run.id}`}
        >
          Repair
        </a>
      )}
    </Can>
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
