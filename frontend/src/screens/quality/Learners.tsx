import type { ComponentChildren } from "preact";
import { useResource } from "../../api/useResource";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { day, timeOfDay } from "../../shell/dates";
import { usePageSet } from "../../shell/scopes";
import { type Comparison, getComparison, type Score, startComparison, type Trial } from "./api";
import { Bar, Share } from "./shares";

type Totals = NonNullable<Trial["scores"]>;

export function Learners() {
  const { pageSet, activeJob, followJob, jobStamp } = usePageSet();
  const latest = useResource(() => getComparison(pageSet.id), [jobStamp]);
  const [start, busy] = useAction(() => startComparison(pageSet.id).then(followJob));
  const comparing = activeJob?.kind === "compare";
  return (
    <section class="card">
      <div class="bar">
        <h2 class="fill">Learners side by side</h2>
        <Can ability="edit">
          <button type="button" class="button" disabled={busy || !!activeJob} onClick={start}>
            {comparing ? "Comparing…" : "Compare learners"}
          </button>
        </Can>
      </div>
      <Loaded resource={latest}>
        {({ comparison }) =>
          comparison ? (
            <Results {...comparison} />
          ) : (
            <p class="padded muted">
              A comparison gives each learner the same pages and annotations, and scores them on the
              other annotated pages. Your extractor stays as it is.
            </p>
          )
        }
      </Loaded>
    </section>
  );
}

function Results({ trials, created_at, ...pages }: Comparison) {
  const tint = useTint();
  const fields = trials.find((trial) => trial.scores)?.scores?.by_field ?? [];

  const row = (name: ComponentChildren, of: (all: Totals) => Score | undefined, field?: string) => (
    <tr key={field} style={tint(field)}>
      <th scope="row">{name}</th>
      {trials.map(({ learner, scores }) => {
        const score = scores && of(scores);
        return (
          <td key={learner}>
            {score ? <Share score={score} measure="f1" /> : "–"}
            {score && <Bar score={score} />}
          </td>
        );
      })}
    </tr>
  );

  return (
    <>
      <table class="table trials" aria-label="F1 by learner">
        <thead>
          <tr>
            <th>F1</th>
            {trials.map(({ learner }) => (
              <th key={learner}>{learner}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {row("All values", (all) => all.values)}
          {row("Whole records", (all) => all.records)}
          {fields.map(({ field }) =>
            row(
              <FieldTag name={field} />,
              (all) => all.by_field.find((s) => s.field === field),
              field,
            ),
          )}
          <tr>
            <th scope="row">Time to learn</th>
            {trials.map(({ learner, seconds, error }) => (
              <td key={learner}>
                {seconds === null ? `Failed: ${error}` : `${seconds.toFixed(2)} s`}
              </td>
            ))}
          </tr>
        </tbody>
      </table>
      <p class="padded hint">
        Each learnt from {count(pages.learning_pages, "page")}, was labelled from{" "}
        {pages.labelling_pages} of them, and was scored on {count(pages.scored_pages, "other page")}
        , on {day(created_at)} at {timeOfDay(created_at)}.
      </p>
    </>
  );
}
