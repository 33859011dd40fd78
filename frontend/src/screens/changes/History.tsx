import { useEffect, useRef } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { IconButton } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { day, timeOfDay } from "../../shell/dates";
import { show } from "./address";
import { type Change, type Comparison, listChanges } from "./api";
import { Chart } from "./Chart";
import { caption, Differences, KindBadge, textOf } from "./cells";
import { seriesOf } from "./series";

/** Years of daily changes. */
const CHANGES_SHOWN = 1000;

/** One record, from its first run to the latest. */
export function History({ row, at }: { row: number; at: Comparison }) {
  const history = useResource(
    () => listChanges(at.page_set, { row, offset: 0, limit: CHANGES_SHOWN }),
    [row, at.number],
  );
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    pane.current?.focus();
    return () => opener?.focus();
  }, []);
  const close = () => show({ row: "" });
  const latest = history.data?.results[0];
  return (
    <section
      ref={pane}
      class="pane history"
      aria-label="History"
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <div class="bar">
        <h2 class="clip fill" title={latest?.key}>
          {latest ? caption(latest) || latest.key : "History"}
        </h2>
        <IconButton icon="close" label="Close the history" onClick={close} />
      </div>
      <div class="scroll padded stack" tabIndex={0}>
        <Loaded resource={history}>
          {({ count: total, results }) =>
            latest ? (
              <>
                <Doubt change={latest} />
                {Object.keys(latest.cells).map((field) => {
                  const points = seriesOf(results, field);
                  const chart = { field, points, until: at.moment };
                  return points.length > 0 && <Chart key={field} {...chart} />;
                })}
                {!Object.keys(latest.cells).some((field) => seriesOf(results, field).length) && (
                  <p class="hint">A field of the type price or number gets a chart here.</p>
                )}
                <Events history={results} />
                {total > results.length && (
                  <p class="hint">and {count(total - results.length, "earlier change")}</p>
                )}
                <Values change={latest} />
              </>
            ) : (
              <p class="muted">This table has no such record.</p>
            )
          }
        </Loaded>
      </div>
    </section>
  );
}

function Doubt({ change: { reason, offered } }: { change: Change }) {
  if (!reason) return null;
  return (
    <Banner tone="warn">
      {reason}
      {Object.entries(offered).map(([name, values]) => (
        <p key={name}>
          <FieldTag name={name} /> now reads <q>{textOf(values)}</q>, which is not yet a change.
        </p>
      ))}
    </Banner>
  );
}

function Events({ history }: { history: Change[] }) {
  return (
    <ol class="history-events" aria-label="Changes">
      {history.map((change) => (
        <li key={change.comparison}>
          <div class="row">
            <KindBadge kind={change.kind} />
            <span class="hint">
              {day(change.moment)}, {timeOfDay(change.moment)}
            </span>
          </div>
          <Differences change={change} />
        </li>
      ))}
    </ol>
  );
}

function Values({ change }: { change: Change }) {
  return (
    <dl class="history-values">
      {Object.entries(change.cells).map(([name, values]) => (
        <div key={name}>
          <dt>
            <FieldTag name={name} />
          </dt>
          <dd>{textOf(values)}</dd>
        </div>
      ))}
      <div>
        <dt class="hint">Page</dt>
        <dd class="hint">{change.page_name}</dd>
      </div>
    </dl>
  );
}
