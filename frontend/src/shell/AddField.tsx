import { useState } from "preact/hooks";
import * as api from "../api/endpoints";
import { NameDialog } from "../kit/Dialog";
import { Icon } from "../kit/Icon";
import { useProject } from "./scopes";

interface Props {
  look?: "quiet" | "primary" | "";
  /** For a screen that adds the field itself, as a step of its history. */
  onAdd?: (name: string) => Promise<unknown>;
}

export function AddField({ look = "quiet", onAdd }: Props) {
  const { project, reloadProject } = useProject();
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={`button ${look}`} onClick={() => setOpen(true)}>
        <Icon name="plus" />
        Add field
      </button>
      {open && (
        <NameDialog
          title="New field"
          action="Add"
          hint="A column of the table, such as title or price. All page sets of a project share it."
          onSubmit={onAdd ?? ((name) => api.fields.create(project.id, name).then(reloadProject))}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
