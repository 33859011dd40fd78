import type { ComponentChildren } from "preact";
import { useCan } from "../../shell/access";
import type { Line } from "./api";

/** By what stands in the expression: the sign as the legend has it, and its meaning. */
const SIGNS: [string, string, string][] = [
  [")+", "( )+", "one or more"],
  [")*", "( )*", "any number"],
  [")?", "( )?", "optional"],
  ["&", "&", "in the same text"],
  ["«", "« »", "caption"],
  ["skip", "…", "any text"],
  ["fold", "⋯", "folded"],
];

const KEYS = {
  reading: [["g", "name the next likely group"]],
  naming: [
    ["Enter", "name it"],
    ["Tab", "next likely"],
    ["Esc", "leave"],
  ],
};

interface Props {
  lines: Line[];
  isNaming: boolean;
  /** Further controls, beside the keys. */
  children: ComponentChildren;
}

/** The signs that these lines use, and the keys that apply now. */
export function Legend({ lines, isNaming, children }: Props) {
  const canEdit = useCan("edit");
  const used = new Set(
    lines
      .flatMap((line) => line.signs)
      .flatMap(({ kind, text }) => [kind, kind === "operator" ? text : text.includes("«") && "«"]),
  );
  return (
    <footer class="expression-legend">
      <dl aria-label="Signs">
        {SIGNS.filter(([sign]) => used.has(sign)).map(([, sign, meaning]) => (
          <div key={sign}>
            <dt>{sign}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <div class="row wrap">
        <dl aria-label="Keys">
          {(canEdit ? KEYS[isNaming ? "naming" : "reading"] : []).map(([key, meaning]) => (
            <div key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
        <span class="push" />
        {children}
      </div>
    </footer>
  );
}
