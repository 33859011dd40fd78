import { RenameDelete } from "../../kit/RenameDelete";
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
export function Controls({ kind, thing: { id, name }, stays, ...actions }: Props) {
  return (
    <RenameDelete
      name={name}
      consequence={stays}
      getLosses={() => lossesOf(kind, id)}
      {...actions}
    />
  );
}
