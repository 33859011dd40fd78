import { useEffect, useState } from "preact/hooks";
import type { Schemas } from "../../api/types";
import { type Resource, useResource } from "../../api/useResource";
import { count, legible, number } from "../../kit/format";
import { usePageSet } from "../../shell/scopes";
import { tryField } from "./api";

const TYPING_MS = 150;
const FAILURES_FIRST = 5;

/** What the changes would make of the field's values, asked for at each pause in typing. */
export function useEffectOf(changes: Schemas["TryRequest"]): Resource<Schemas["Tried"]> {
  const { pageSet } = usePageSet();
  const typed = JSON.stringify(changes);
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return useResource(() => tryField(pageSet.id, JSON.parse(settled)), [settled]);
}

/** A few of the failures, and the rest of them last, so that what works is in view as well. */
function inView(values: Schemas["TriedValue"][]) {
  const failed = values.filter((each) => each.problem);
  const sound = values.filter((each) => !each.problem);
  return [...failed.slice(0, FAILURES_FIRST), ...sound, ...failed.slice(FAILURES_FIRST)];
}

interface Props {
  tried: Resource<Schemas["Tried"]>;
  columns: string[];
}

export function FieldEffect({ tried: { data, error }, columns }: Props) {
  const verdict = data?.failed ? `${number(data.failed)} would be doubted` : "none is doubted";
  return (
    <section class="field-effect" aria-label="Effect on this site">
      <p role="status" class={error ? "control-error" : "muted"}>
        {error ??
          (!data
            ? "Reading the pages…"
            : data.total
              ? `${count(data.total, "value")} on ${count(data.pages, "page")} of this site: ${verdict}.`
              : "It has no value on these pages. Label it, or give it a constant.")}
      </p>
      {data && data.total > 0 && (
        <section class="scroll" tabIndex={0} aria-label="Values">
          <table class="table">
            <thead>
              <tr>
                <th>On the page</th>
                {columns.map((name) => (
                  <th key={name}>{name}</th>
                ))}
                <th class="times">Times</th>
              </tr>
            </thead>
            <tbody>
              {inView(data.values).map(({ seen, cells, problem, count: times }, index) => (
                <tr key={index}>
                  <td class="muted" title={seen}>
                    {legible(seen)}
                  </td>
                  {problem ? (
                    <td colSpan={columns.length} class="failed">
                      <span class="badge warn">doubt</span> {problem}
                    </td>
                  ) : (
                    columns.map((name, at) => (
                      <td key={name} title={cells[at]}>
                        {legible(cells[at] ?? "")}
                      </td>
                    ))
                  )}
                  <td class="times muted">{number(times)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </section>
  );
}
