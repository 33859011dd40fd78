import { useState } from "preact/hooks";
import * as api from "../api/endpoints";
import { NameDialog } from "../kit/Dialog";
import { Icon } from "../kit/Icon";
import { useProject } from "./scopes";

export function AddField({ look = "quiet" }: { look?: "quiet" | "primary" | "" }) {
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
          onSubmit={(name) => api.fields.create(project.id, name).then(reloadProject)}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
