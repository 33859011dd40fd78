import { useState } from "preact/hooks";
import { NameDialog } from "../../kit/Dialog";
import { navigate, projectAddress } from "../../shell/routing";
import { type KindChoice, removeProject, setKind } from "../project/api";
import { KindChooser } from "../project/Kinds";
import { createProject } from "./api";

export function NewProject({ onClose }: { onClose: () => void }) {
  const [kind, chooseKind] = useState<KindChoice | null>(null);

  async function create(name: string) {
    const { id } = await createProject(name);
    try {
      if (kind) await setKind(id, kind);
    } catch (refusal) {
      await removeProject(id);
      throw refusal;
    }
    navigate(projectAddress(id));
  }

  return (
    <NameDialog
      title="New project"
      action="Create"
      hint="A project fills one table, from one site or from many. With a kind, the studio proposes each site's labels."
      onSubmit={create}
      onClose={onClose}
    >
      <KindChooser value={kind} onChange={chooseKind} />
    </NameDialog>
  );
}
