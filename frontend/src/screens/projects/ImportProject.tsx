import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { FileButton } from "../../kit/FileButton";
import { Icon } from "../../kit/Icon";
import { session } from "../../shell/session";
import { importProject } from "./api";

export function ImportProject({ onStarted }: { onStarted: () => Promise<void> }) {
  const [file, setFile] = useState<File>();
  const [sent, setSent] = useState<number>();

  async function send(archive: File) {
    setSent(0);
    await importProject(archive, setSent).finally(() => setSent(undefined));
    await onStarted();
  }

  return (
    <>
      <FileButton accept=".zip" onFiles={([chosen]) => setFile(chosen)}>
        <Icon name="upload" />
        Import project
      </FileButton>
      {file && (
        <Dialog
          title={`Import ${file.name}`}
          action="Import"
          onSubmit={() => send(file)}
          onClose={() => setFile(undefined)}
        >
          <p>
            It becomes a new project of yours, with its pages, annotations, extractors and runs. No
            project that is here changes. If you have one of the same name, the new one is marked
            “(imported)”.
          </p>
          <p>
            {session().administrator
              ? "Its members keep their roles and assignments, through the accounts of the same name here. A missing account is created, and stays disabled until you enable it."
              : "You will be its only member. The others’ work stays, but their assignments go. You can invite them afterwards."}
          </p>
          {sent !== undefined && <Banner tone="info">Sending: {Math.floor(sent * 100)}%</Banner>}
        </Dialog>
      )}
    </>
  );
}
