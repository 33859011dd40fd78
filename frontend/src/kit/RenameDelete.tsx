import { useState } from "preact/hooks";
import { Dialog, NameDialog } from "./Dialog";
import { IconButton } from "./Icon";
import { useAction } from "./useAction";

interface DeleteProps {
  name: string;
  /** What goes with the thing, or stays, as a sentence. */
  consequence?: string;
  /** Asks the server what would go, before the dialog opens. */
  getLosses?: () => Promise<{ losses: string[] }>;
  onDelete: () => Promise<unknown>;
}

export function DeleteButton({ name, consequence, getLosses, onDelete }: DeleteProps) {
  const [open, setOpen] = useState(false);
  const [losses, setLosses] = useState<string[]>();
  const [ask] = useAction(async () => {
    if (getLosses) setLosses((await getLosses()).losses);
    setOpen(true);
  });
  return (
    <>
      <IconButton icon="trash" label={`Delete ${name}`} onClick={ask} />
      {open && (
        <Dialog
          danger
          title={`Delete ${name}?`}
          action="Delete"
          onSubmit={onDelete}
          onClose={() => setOpen(false)}
        >
          {losses && (
            <div class="losses">
              <p>{losses.length ? "These go with it:" : "Nothing else goes with it."}</p>
              <ul>
                {losses.map((loss) => (
                  <li key={loss}>{loss}</li>
                ))}
              </ul>
            </div>
          )}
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
