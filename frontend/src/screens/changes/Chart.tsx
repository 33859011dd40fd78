import { FieldTag, useTint } from "../../kit/FieldTag";
import { day, timeOfDay } from "../../shell/dates";
import { laidOut, type Point } from "./series";

const [WIDTH, HEIGHT, MARGIN] = [340, 96, 6];

/** A value over time, in steps: it is known to have held, and not to have glided. */
export function Chart({ field, points, until }: { field: string; points: Point[]; until: string }) {
  const tint = useTint();
  const steps = laidOut(points, Date.parse(until));
  const x = (share: number) => MARGIN + share * (WIDTH - 2 * MARGIN);
  const y = (share: number) => MARGIN + share * (HEIGHT - 2 * MARGIN);
  const line = steps.map((s) => `${s.joins ? "L" : "M"}${x(s.x)} ${y(s.y)}H${x(s.end)}`).join("");
  const byValue = steps.toSorted((a, b) => b.y - a.y);
  const [low, high] = [byValue[0]?.shown, byValue.at(-1)?.shown];
  const range = low === high ? `always ${low}` : `between ${low} and ${high}`;
  const moment = (time: number) => new Date(time).toISOString();
  const start = moment(steps[0]?.time ?? 0);
  const date = day(start) === day(until) ? timeOfDay : day;
  return (
    <figure class="history-chart tinted" style={tint(field)}>
      <figcaption class="row">
        <FieldTag name={field} /> <span class="hint">{range}</span>
      </figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`${field} over time, ${range}`}
      >
        <path class="guides" d={`M0 ${y(0)}H${WIDTH}M0 ${y(1)}H${WIDTH}`} />
        <path d={line} />
        {steps.map((step) => (
          <circle key={step.time} cx={x(step.x)} cy={y(step.y)} r={3.5}>
            <title>{`${step.shown}, ${day(moment(step.time))}`}</title>
          </circle>
        ))}
      </svg>
      <div class="row hint">
        {date(start)} <span class="push">{date(until)}</span>
      </div>
    </figure>
  );
}
