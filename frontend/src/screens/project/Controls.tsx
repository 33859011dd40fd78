import { useState } from "preact/hooks";
import { Dialog, NameDialog } from "../../kit/Dialog";
import { IconButton } from "../../kit/Icon";
import { useAction } from "../../kit/useAction";
import { lossesOf } from "./api";

interface Props {
  kind: Parameters<typeof lossesOf>[0];
  thing: { id: number; name: string };
  /** What a deletion leaves, as a sentence. */
  stays?: string;
  onRename: (name: string) => Promise<unknown>;
  onDelete: () => Promise<unknown>;
}

/** Rename and delete. Deleting first asks the server what would go. */
export function Controls({ kind, thing: { id, name }, stays, onRename, onDelete }: Props) {
  const [renaming, setRenaming] = useState(false);
  const [losses, setLosses] = useState<string[]>();
  const [ask] = useAction(async () => setLosses((await lossesOf(kind, id)).losses));
  return (
    <div class="row">
      <IconButton icon="edit" label={`Rename ${name}`} onClick={() => setRenaming(true)} />
      <IconButton icon="trash" label={`Delete ${name}`} onClick={ask} />
      {renaming && (
        <NameDialog
          title={`Rename ${name}`}
          action="Rename"
          initial={name}
          onSubmit={onRename}
          onClose={() => setRenaming(false)}
        />
      )}
      {losses && (
        <Dialog
          danger
          title={`Delete ${name}?`}
          action="Delete"
          onSubmit={onDelete}
          onClose={() => setLosses(undefined)}
        >
          <div class="losses">
            <p>{losses.length ? "These go with it:" : "Nothing else goes with it."}</p>
            <ul>
              {losses.map((loss) => (
                <li key={loss}>{loss}</li>
              ))}
            </ul>
          </div>
          <p>{stays} This cannot be undone.</p>
        </Dialog>
      )}
    </div>
  );
}
