import type { ComponentChildren } from "preact";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import type { Score, Scores } from "./api";
import { Bar, type Measure, range, Share, share } from "./shares";

export function Figures({ scores: { values, records } }: { scores: Scores }) {
  const right = number(values.correct);
  const figures: [string, Score, Measure, string][] = [
    ["F1", values, "f1", "Precision and recall in one figure"],
    [
      "Precision",
      values,
      "precision",
      `${right} of ${number(values.extracted)} extracted values are right`,
    ],
    ["Recall", values, "recall", `${right} of ${number(values.expected)} true values were found`],
    [
      "Record F1",
      records,
      "f1",
      `${number(records.correct)} of ${count(records.expected, "record")} right in every field`,
    ],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, score, measure, note]) => (
        <div key={name} class="card padded">
          <dt>{name}</dt>
          <dd>
            <strong>{share(score[measure])}</strong>{" "}
            <span class="range">{range(score[`${measure}_interval`])}</span>
            <p class="hint">{note}</p>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function FieldScores({ scores }: { scores: Scores }) {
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
            <td class="f1-axis" aria-hidden>
              <div>
                <span>0%</span>
                <span>F1</span>
                <span>100%</span>
              </div>
            </td>
          </tr>
        </thead>
        <tbody>
          {scores.by_field.map((score) => (
            <Row key={score.field} score={score} field={score.field}>
              <FieldTag name={score.field} />
            </Row>
          ))}
        </tbody>
        <tfoot>
          <Row score={scores.values}>All values</Row>
          <Row score={scores.records}>Whole records</Row>
        </tfoot>
      </table>
    </section>
  );
}

function Row(props: { score: Score; field?: string; children: ComponentChildren }) {
  const { score, field, children } = props;
  return (
    <tr style={useTint()(field)}>
      <th scope="row">{children}</th>
      <td class="number muted">{number(score.expected)}</td>
      <td class="number muted">{number(score.extracted)}</td>
      <td class="number muted">{number(score.correct)}</td>
      {(["precision", "recall", "f1"] as const).map((measure) => (
        <td key={measure} class={`number ${measure}`}>
          <Share score={score} measure={measure} />
        </td>
      ))}
      <td>
        <Bar score={score} />
      </td>
    </tr>
  );
}
