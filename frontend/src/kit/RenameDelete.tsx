import { useState } from "preact/hooks";
import { Dialog, NameDialog } from "./Dialog";
import { IconButton } from "./Icon";

interface DeleteProps {
  name: string;
  /** What goes with the thing, as a sentence. */
  consequence: string;
  onDelete: () => Promise<unknown>;
}

export function DeleteButton({ name, consequence, onDelete }: DeleteProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon="trash" label={`Delete ${name}`} onClick={() => setOpen(true)} />
      {open && (
        <Dialog
          danger
          title={`Delete ${name}?`}
          action="Delete"
          onSubmit={onDelete}
          onClose={() => setOpen(false)}
        >
          <p>{consequence} This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}

interface Props extends DeleteProps {
  onRename: (name: string) => Promise<unknown>;
}

export function RenameDelete({ onRename, ...rest }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <div class="row">
      <IconButton icon="edit" label={`Rename ${rest.name}`} onClick={() => setOpen(true)} />
      <DeleteButton {...rest} />
      {open && (
        <NameDialog
          title={`Rename ${rest.name}`}
          action="Rename"
          initial={rest.name}
          onSubmit={onRename}
          onClose={() => setOpen(false)}
        />
      )}
    </div>
  );
}
