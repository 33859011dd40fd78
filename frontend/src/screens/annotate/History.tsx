import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { notify } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { useCan } from "../../shell/access";
import { day, timeOfDay } from "../../shell/dates";
import { usePageSet, useProject } from "../../shell/scopes";
import { listSteps, moveStep, type Way } from "./api";

const STEPS_SHOWN = 8;
const WAYS = { undo: ["Undo", "Undid"], redo: ["Redo", "Redid"] } as const;

/** Gives the action that undoes or redoes a step of the page set, and says how that went. */
export function useMoveStep(onMoved: () => unknown) {
  const { reloadProject } = useProject();
  const { reloadPageSet } = usePageSet();
  return useAction(async (step: number, way: Way) => {
    const { changed, kept } = await moveStep(step, way);
    await Promise.all([reloadProject(), reloadPageSet()]);
    await onMoved();
    const others = kept
      ? ` ${count(kept, "page has", "pages have")} changed since, and stayed.`
      : "";
    notify(`${WAYS[way][1]} that on ${count(changed, "page")}.${others}`);
  });
}

interface Props {
  /** Changes when something else on the screen may have made a step. */
  stamp: unknown;
  onMoved: () => Promise<unknown>;
}

/** The steps that can be undone or redone. Undoing one brings up the one before it. */
export function History({ stamp, onMoved }: Props) {
  const { pageSet } = usePageSet();
  const canReview = useCan("review");
  const [offset, setOffset] = useState(0);
  const steps = useResource(
    () => listSteps(pageSet.id, { offset, limit: STEPS_SHOWN }),
    [stamp, offset],
  );
  const [move, busy] = useMoveStep(onMoved);

  return (
    <section class="card" aria-label="History">
      <div class="bar">
        <h2 class="fill">History</h2>
        <Pager
          noun="steps"
          offset={offset}
          size={STEPS_SHOWN}
          total={steps.data?.count ?? 0}
          onChange={setOffset}
        />
      </div>
      <Loaded resource={steps}>
        {({ results }) =>
          results.length ? (
            <ol class="annotation-steps">
              {results.map((step) => (
                <li key={step.id} class="row">
                  <div class="fill">
                    <p class={step.can_undo ? undefined : "muted"}>{step.summary}</p>
                    <p class="hint">
                      {step.author ?? "A former member"}, {day(step.created_at)}{" "}
                      {timeOfDay(step.created_at)}
                      {!step.can_undo && " · undone"}
                    </p>
                  </div>
                  {(["undo", "redo"] as const)
                    .filter((way) => step[`can_${way}`] && canReview)
                    .map((way) => (
                      <button
                        key={way}
                        type="button"
                        class="button"
                        aria-label={`${WAYS[way][0]}: ${step.summary}`}
                        disabled={busy}
                        onClick={() => move(step.id, way)}
                      >
                        {WAYS[way][0]}
                      </button>
                    ))}
                </li>
              ))}
            </ol>
          ) : (
            <p class="padded muted">Edits, imports and verdicts are listed here, to be undone.</p>
          )
        }
      </Loaded>
    </section>
  );
}
