import { percent } from "../../kit/format";
import type { Roc, Scores } from "./api";

const SIDE = 240;
const TICKS = [0, 0.5, 1];

const x = (share: number) => share * SIDE;
const y = (share: number) => (1 - share) * SIDE;

export function RocChart({ scores: { roc, values } }: { scores: Scores }) {
  const lacking = values.correct ? "no extracted value is wrong" : "no extracted value is right";
  return (
    <section class="card">
      <div class="bar">
        <h2 class="fill">Confidence (ROC)</h2>
        {roc && <strong>Area {roc.area.toFixed(2)}</strong>}
      </div>
      <div class="stack padded">
        {roc && <Curve roc={roc} />}
        <p class="hint">
          {roc
            ? "The area is the chance that a right value has more confidence than a wrong one. " +
              "At 0.5, the dotted line, confidence says nothing."
            : `The curve shows how well confidence tells right values from wrong. Here ${lacking}.`}
        </p>
      </div>
    </section>
  );
}

function Curve({ roc: { points, area } }: { roc: Roc }) {
  const corners = points.map((p) => `${x(p.false_positive_rate)},${y(p.true_positive_rate)}`);
  const line = `0,${SIDE} ${corners.join(" ")}`;
  return (
    <svg
      class="roc"
      viewBox={`-52 -10 ${SIDE + 72} ${SIDE + 50}`}
      role="img"
      aria-label={`ROC curve with an area of ${area.toFixed(2)}`}
    >
      {TICKS.map((tick) => (
        <g key={tick}>
          <path class="rule" d={`M0 ${y(tick)}H${SIDE}M${x(tick)} 0V${SIDE}`} />
          <text x={-6} y={y(tick) + 4} text-anchor="end">
            {percent(tick)}
          </text>
          <text x={x(tick)} y={SIDE + 16} text-anchor="middle">
            {percent(tick)}
          </text>
        </g>
      ))}
      <text x={SIDE / 2} y={SIDE + 35} text-anchor="middle">
        Wrong values kept
      </text>
      <text transform={`translate(-40 ${SIDE / 2}) rotate(-90)`} text-anchor="middle">
        Right values kept
      </text>
      <polygon points={`${line} ${SIDE},${SIDE}`} />
      <path class="rule chance" d={`M0 ${SIDE}L${SIDE} 0`} />
      <polyline points={line} />
      {points.map(({ threshold, false_positive_rate: wrong, true_positive_rate: right }) => (
        <circle key={threshold} cx={x(wrong)} cy={y(right)} r={3}>
          <title>
            Confidence of {threshold} or more keeps {percent(right)} of the right values and{" "}
            {percent(wrong)} of the wrong
          </title>
        </circle>
      ))}
    </svg>
  );
}
