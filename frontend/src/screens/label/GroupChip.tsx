import { useTint } from "../../kit/FieldTag";

interface Props {
  group: string;
  fields: readonly string[];
}

/** A group in the expression or the tree. By keyboard, groups are reached in their list. */
export function GroupChip({ group, fields }: Props) {
  const tint = useTint();
  return (
    <button
      type="button"
      tabIndex={-1}
      class="chip tinted"
      style={tint(fields[0])}
      data-groups={group}
      title={`Group ${group}`}
    >
      {fields.length ? fields.join(", ") : group}
    </button>
  );
}
