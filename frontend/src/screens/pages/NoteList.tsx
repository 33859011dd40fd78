import type { Schemas } from "../../api/types";
import { number } from "../../kit/format";

interface Props {
  title: string;
  notes: Schemas["FileNotes"];
  open?: boolean;
}

/** Names with a reason each, folded under a title. Nothing, if there are none. */
export function NoteList({ title, notes, open }: Props) {
  if (!notes.count) return null;
  const unlisted = notes.count - notes.files.length;
  return (
    <details open={open}>
      <summary>{title}</summary>
      <ul class="notes" tabIndex={0}>
        {notes.files.map(({ name, reason }, index) => (
          <li key={index}>
            <strong>{name}</strong>: {reason}
          </li>
        ))}
        {unlisted > 0 && <li>and {number(unlisted)} more</li>}
      </ul>
    </details>
  );
}
