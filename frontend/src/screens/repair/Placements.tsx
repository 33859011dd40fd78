import { FieldTag, useTint } from "../../kit/FieldTag";
import { percent } from "../../kit/format";
import type { Placement } from "./api";

/** What needs a look comes first. */
const VERDICTS = {
  lost: { tone: "danger", text: "Not placed" },
  doubtful: { tone: "warn", text: "Moved: check it" },
  gaps: { tone: "warn", text: "Missing from some records" },
  moved: { tone: "good", text: "Moved" },
  unseen: { tone: "", text: "Not on these pages" },
  kept: { tone: "", text: "Unchanged" },
};
const ORDER = Object.keys(VERDICTS);

function verdictOf({ doubtful, outcome }: Placement): keyof typeof VERDICTS {
  if (!doubtful) return outcome;
  return outcome === "kept" ? "gaps" : "doubtful";
}

const rank = (placement: Placement) => ORDER.indexOf(verdictOf(placement));

function remarkOn({ outcome, evidence }: Placement): string {
  if (outcome === "lost") return "It stays empty.";
  if (outcome === "unseen") return "It is optional, and keeps its old rule.";
  return evidence.length ? `Found by ${new Intl.ListFormat("en").format(evidence)}` : "";
}

interface Props {
  placements: Placement[];
  active?: string;
  onChoose: (field: string) => void;
}

export function Placements({ placements, active, onChoose }: Props) {
  const tint = useTint();
  return (
    <ul class="placements">
      {[...placements]
        .sort((a, b) => rank(a) - rank(b))
        .map((placement) => {
          const { field, before, after } = placement;
          const { tone, text } = VERDICTS[verdictOf(placement)];
          return (
            <li key={field} class="tinted" style={tint(field)}>
              <button
                type="button"
                aria-pressed={field === active}
                title="Show it in the page"
                onClick={() => onChoose(field)}
              >
                <span class="row">
                  <FieldTag name={field} />
                  <span class={`badge ${tone}`}>{text}</span>
                  <span class="hint clip">{remarkOn(placement)}</span>
                </span>
                {verdictOf(placement) !== "kept" && <Side title="Was" side={before} />}
                <Side title="Now" side={after} />
              </button>
            </li>
          );
        })}
    </ul>
  );
}

function Side({ title, side }: { title: string; side: Placement["after"] }) {
  if (!side.examples.length) return null;
  return (
    <span class="placement-side">
      <span class="muted">{title}</span>
      <span class="clip">{side.examples.join(" · ")}</span>
      <span class="hint">in {percent(side.filled)} of records</span>
      <code class="hint clip">{side.place}</code>
    </span>
  );
}
