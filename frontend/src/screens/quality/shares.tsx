/** Shares with their intervals, in words and as bars. */
import { percent } from "../../kit/format";
import type { Score } from "./api";

export type Measure = "precision" | "recall" | "f1";

/** A share of nothing is no figure at all. */
export function share(value: number | null): string {
  return value === null ? "–" : percent(value);
}

/** Rounded outwards, so that it never looks narrower than it is. */
export function range(interval: number[] | null): string {
  const [low, high] = interval ?? [];
  if (low === undefined || high === undefined) return "";
  return `${Math.floor(low * 100 + 1e-9)}–${Math.ceil(high * 100 - 1e-9)}%`;
}

export function Share({ score, measure }: { score: Score; measure: Measure }) {
  return (
    <>
      {share(score[measure])} <span class="range">{range(score[`${measure}_interval`])}</span>
    </>
  );
}

/** F1 from 0 to 100%, with its interval as a whisker. The figures stand beside it. */
export function Bar({ score: { f1, f1_interval } }: { score: Score }) {
  const [low = 0, high = 0] = f1_interval ?? [];
  return (
    <div class="f1-bar" style={{ "--f1": f1 ?? 0, "--low": low, "--high": high }} aria-hidden>
      {f1_interval && <span />}
    </div>
  );
}
