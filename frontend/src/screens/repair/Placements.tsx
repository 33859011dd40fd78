import { FieldTag, useTint } from "../../kit/FieldTag";
import { percent } from "../../kit/format";
import type { Placement } from "./api";

/** What needs a look comes first. */
const VERDICTS = {
  lost: { tone: "danger", text: "Not placed" },
  doubtful: { tone: "warn", text: "Moved: check it" },
  gaps: { tone: "warn", text: "Missing from some records" },
  moved: { tone: "good", text: "Moved" },
  emptied: { tone: "", text: "Left empty" },
  unseen: { tone: "", text: "Not on these pages" },
  kept: { tone: "", text: "Unchanged" },
};
const ORDER = Object.keys(VERDICTS);

function found({ doubtful, outcome }: Placement): keyof typeof VERDICTS {
  if (!doubtful) return outcome;
  return outcome === "kept" ? "gaps" : "doubtful";
}

const verdictOf = (placement: Placement) => (placement.left_empty ? "emptied" : found(placement));
/** A field keeps its place in the list when it is left empty. */
const rank = (placement: Placement) => ORDER.indexOf(found(placement));

function remarkOn({ outcome, evidence, left_empty }: Placement): string {
  if (left_empty) return "The new design does not have it.";
  if (outcome === "lost") return "It stays empty.";
  if (outcome === "unseen") return "It is optional, and keeps its old rule.";
  return evidence.length ? `Found by ${new Intl.ListFormat("en").format(evidence)}` : "";
}

interface Props {
  placements: Placement[];
  active?: string;
  onChoose: (field: string) => void;
  /** Left out for those who may not, and while the repair is in the draft. */
  onEmpty?: (field: string, empty: boolean) => void;
}

export function Placements({ placements, active, onChoose, onEmpty }: Props) {
  const tint = useTint();
  return (
    <ul class="placements">
      {[...placements]
        .sort((a, b) => rank(a) - rank(b))
        .map((placement) => {
          const { field, before, after, outcome, left_empty } = placement;
          const { tone, text } = VERDICTS[verdictOf(placement)];
          return (
            <li key={field} class="tinted" style={tint(field)}>
              <button
                type="button"
                class="placement"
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
                {!left_empty && <Side title="Now" side={after} />}
              </button>
              {onEmpty && outcome !== "lost" && (
                <button
                  type="button"
                  class="button quiet"
                  aria-label={left_empty ? `Put back ${field}` : `Leave empty: ${field}`}
                  title={left_empty ? undefined : "If the site no longer shows this field"}
                  onClick={() => onEmpty(field, !left_empty)}
                >
                  {left_empty ? "Put back" : "Leave empty"}
                </button>
              )}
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
