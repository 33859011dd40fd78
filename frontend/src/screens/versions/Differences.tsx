import { useState } from "preact/hooks";
import { FieldTag } from "../../kit/FieldTag";
import { count, percent } from "../../kit/format";
import type { Comparison, Scores } from "./api";

/** Of a stretch that both expressions share, this many characters show at either end. */
const CONTEXT = 90;

/** What to call the two sides. */
export type Names = Record<"old" | "new", string>;

interface ScoreProps {
  names: Names;
  before: Scores | null;
  after: Scores | null;
}

export function ScoreChanges({ names, before, after }: ScoreProps) {
  const f1 = (scores: Scores, field: string) =>
    scores.by_field.find((each) => each.field === field)?.f1 ?? null;
  const fields = new Set([before, after].flatMap((s) => s?.by_field.map((f) => f.field) ?? []));
  return (
    <section class="card">
      <div class="bar">
        <h2>Scores</h2>
        {after && <span class="muted">F1 on today's {count(after.pages, "annotated page")}</span>}
      </div>
      {before && after ? (
        <table class="table" aria-label="Scores">
          <thead>
            <tr>
              <th>Field</th>
              <th class="number">{names.old}</th>
              <th class="number">{names.new}</th>
              <th class="number">Change</th>
            </tr>
          </thead>
          <tbody>
            <tr>
              <th scope="row">All fields</th>
              <Shares before={before.f1} after={after.f1} />
            </tr>
            {[...fields].map((field) => (
              <tr key={field}>
                <th scope="row" class="wide">
                  <FieldTag name={field} />
                </th>
                <Shares before={f1(before, field)} after={f1(after, field)} />
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p class="padded muted">Annotate a few pages to see which side is right more often.</p>
      )}
    </section>
  );
}

function Shares({ before, after }: Record<"before" | "after", number | null>) {
  const change = before === null || after === null ? 0 : after - before;
  return (
    <>
      <td class="number">{before === null ? "–" : percent(before)}</td>
      <td class="number">{after === null ? "–" : percent(after)}</td>
      <td class="number">
        {change !== 0 && (
          <span class={change > 0 ? "badge good" : "badge danger"}>
            {change > 0 ? "+" : "−"}
            {Math.abs(change * 100).toFixed(1)}
          </span>
        )}
      </td>
    </>
  );
}

export function SettingChanges({
  names,
  settings,
}: { names: Names } & Pick<Comparison, "settings">) {
  const none = <span class="muted">Not read</span>;
  return (
    <section class="card">
      <div class="bar">
        <h2>Labels and settings</h2>
      </div>
      {settings.length ? (
        <table class="table changes" aria-label="Labels and settings">
          <thead>
            <tr>
              <th>What</th>
              <th>{names.old}</th>
              <th>{names.new}</th>
            </tr>
          </thead>
          <tbody>
            {settings.map((setting) => (
              <tr key={`${setting.design} ${setting.is_field} ${setting.name}`}>
                <th scope="row">
                  {setting.is_field ? <FieldTag name={setting.name} /> : setting.name}
                  {setting.design && <p class="hint">{setting.design}</p>}
                </th>
                <td>{setting.old ?? none}</td>
                <td>{setting.new ?? none}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p class="padded muted">They are the same.</p>
      )}
    </section>
  );
}

interface ExpressionProps {
  names: Names;
  title: string;
  parts: Comparison["expression"];
}

export function ExpressionChanges({ names, title, parts }: ExpressionProps) {
  const differs = parts.some(({ kind }) => kind !== "same");
  return (
    <section class="card expression-changes" aria-label={title}>
      <div class="bar">
        <h2>{title}</h2>
        {differs ? (
          <span class="row hint push">
            <del>Only in {names.old.toLowerCase()}</del>
            <ins>Only in {names.new.toLowerCase()}</ins>
          </span>
        ) : (
          <span class="muted">It is the same.</span>
        )}
      </div>
      <pre tabIndex={0}>
        {parts.map(({ kind, text }, index) => {
          if (kind === "same") return <Shared key={index} text={text} />;
          return kind === "added" ? <ins key={index}>{text}</ins> : <del key={index}>{text}</del>;
        })}
      </pre>
    </section>
  );
}

function Shared({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const characters = [...text];
  if (whole || characters.length < 4 * CONTEXT) return <>{text}</>;
  return (
    <>
      {characters.slice(0, CONTEXT).join("")}
      <button type="button" class="badge" onClick={() => setWhole(true)}>
        {count(characters.length - 2 * CONTEXT, "more character")}
      </button>
      {characters.slice(-CONTEXT).join("")}
    </>
  );
}
