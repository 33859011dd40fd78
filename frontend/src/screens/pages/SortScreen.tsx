import { Empty } from "../../kit/Empty";
import { useCan } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import { Uploader } from "./Uploader";

export function SortScreen() {
  const { reloadProject } = useProject();
  if (!useCan("edit")) {
    return (
      <Empty icon="upload" title="Editors upload pages">
        Ask an owner of the project for the role of editor.
      </Empty>
    );
  }
  return (
    <div class="sheet sort-sheet">
      <h1>Upload mixed pages</h1>
      <Uploader
        welcome="The studio sorts pages of several sites or kinds by template, and proposes a page set for each."
        onAdded={reloadProject}
      />
    </div>
  );
}
