import { useTint } from "../../kit/FieldTag";
import { legible } from "../../kit/format";
import type { Group } from "./api";
import { titleOf, withTwins } from "./groups";

interface Props {
  group?: Group;
  fields?: readonly string[];
  /** In place of what the group goes by. */
  title?: string;
}

/** A group in the tree or over a column. By keyboard, groups are reached in the expression. */
export function GroupChip({ group, fields = [], title }: Props) {
  const tint = useTint();
  if (!group) return null;
  return (
    <button
      type="button"
      tabIndex={-1}
      class="chip tinted"
      style={tint(fields[0])}
      data-groups={withTwins(group).join(" ")}
      title={`Group ${group.name}`}
    >
      {fields.length ? fields.join(", ") : legible(title ?? titleOf(group))}
    </button>
  );
}
