import "./quality.css";
import * as api from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { count, number, percent } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Segments } from "../../kit/Segments";
import { LabelFromAnnotations } from "../../shell/LabelFromAnnotations";
import { NotLearnt } from "../../shell/NotLearnt";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { getQuality, type Quality, type Scope, type Scores } from "./api";
import { Mismatches } from "./Mismatches";

const SCOPES = { unseen: "Unseen pages", seen: "Used to learn or label", all: "All" };

export function QualityScreen() {
  const { pageSet } = usePageSet();
  if (!pageSet.has_draft) return <NotLearnt />;
  if (pageSet.annotation_count) return <Scored />;
  const link = (
    <a class="button primary" href={tabAddress(pageSet, "annotate")}>
      Annotate pages
    </a>
  );
  return (
    <Empty icon="gauge" title="Nothing to score against yet" actions={link}>
      Type or import the true records of a few pages. The studio then compares what it extracts with
      them, value by value.
    </Empty>
  );
}

function Scored() {
  const { pageSet, jobStamp } = usePageSet();
  const report = useResource(async () => {
    const [quality, draft] = await Promise.all([
      getQuality(pageSet.id),
      api.drafts.get(pageSet.id),
    ]);
    const unlabelled = quality.all.by_field
      .filter(({ field, expected }) => expected && !own(draft.labels, field)?.length)
      .map(({ field }) => field);
    return { quality, unlabelled };
  }, [jobStamp]);
  return <Loaded resource={report}>{(data) => <Report {...data} />}</Loaded>;
}

function Report({ quality, unlabelled }: { quality: Quality; unlabelled: string[] }) {
  const [wanted, setScope] = useParameter("scored");
  const scopes = (Object.keys(SCOPES) as Scope[]).filter((each) => quality[each].pages);
  const scope = scopes.find((each) => each === wanted) ?? scopes[0] ?? "all";
  const scores = quality[scope];
  const options = Object.fromEntries(
    scopes.map((each) => [each, `${SCOPES[each]} · ${number(quality[each].pages)}`]),
  ) as Record<Scope, string>;
  const mixed = quality.seen.pages > 0 && quality.unseen.pages > 0;

  return (
    <div class="sheet">
      <div class="row wrap">
        <div class="fill">
          <h2>Extracted against annotated</h2>
          <p class="muted">
            {count(scores.pages, "annotated page")}
            {scope === "unseen" && ", used for neither learning nor labelling"}.
          </p>
        </div>
        {mixed && (
          <Segments label="Pages to score" options={options} value={scope} onChange={setScope} />
        )}
      </div>
      {unlabelled.length > 0 && (
        <Banner action={<LabelFromAnnotations look="primary" />}>
          No group feeds {unlabelled.join(", ")} yet, so every such value is missed.
        </Banner>
      )}
      {quality.unseen.pages === 0 && (
        <Banner tone="warn">
          Every annotated page was used for learning or labelling, so these figures may flatter.
          Annotate other pages for a fair score.
        </Banner>
      )}
      <Figures scores={scores} />
      <ByField scores={scores} />
      <Mismatches key={`${scope} ${scores.mismatch_count}`} scores={scores} scope={scope} />
    </div>
  );
}

/** A share of nothing is no figure at all. */
function share(value: number | null): string {
  return value === null ? "–" : percent(value);
}

function Figures({ scores: { values, records } }: { scores: Scores }) {
  const right = number(values.correct);
  const figures = [
    ["F1", share(values.f1), "Precision and recall in one figure"],
    [
      "Precision",
      share(values.precision),
      `${right} of ${number(values.extracted)} extracted values are right`,
    ],
    [
      "Recall",
      share(values.recall),
      `${right} of ${number(values.expected)} true values were found`,
    ],
    [
      "Record F1",
      share(records.f1),
      `${number(records.correct)} of ${count(records.expected, "record")} right in every field`,
    ],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, figure, note]) => (
        <div key={name} class="card padded">
          <dt>{name}</dt>
          <dd>
            <strong>{figure}</strong>
            <span class="hint">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function ByField({ scores }: { scores: Scores }) {
  const tint = useTint();
  return (
    <section class="card">
      <table class="table scores" aria-label="Scores by field">
        <thead>
          <tr>
            <th>Field</th>
            {["True", "Extracted", "Right", "Precision", "Recall", "F1"].map((name) => (
              <th key={name} class="number">
                {name}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody>
          {scores.by_field.map(({ field, expected, extracted, correct, precision, recall, f1 }) => (
            <tr key={field} style={tint(field)}>
              <th scope="row">
                <FieldTag name={field} />
              </th>
              <td class="number muted">{number(expected)}</td>
              <td class="number muted">{number(extracted)}</td>
              <td class="number muted">{number(correct)}</td>
              <td class="number">{share(precision)}</td>
              <td class="number">{share(recall)}</td>
              <td class="number">
                <strong>{share(f1)}</strong>
              </td>
              <td>
                <progress value={f1 ?? 0} aria-label={`F1 of ${field}`} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
