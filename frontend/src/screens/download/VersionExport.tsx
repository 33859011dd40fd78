import { useState } from "preact/hooks";
import { Icon } from "../../kit/Icon";
import { ExportDialog } from "./ExportDialog";

export function VersionExport({ id, number }: { id: number; number: number }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class="button quiet"
        aria-label={`Export version ${number}`}
        title="As a Python script, selectors or a regular expression"
        onClick={() => setOpen(true)}
      >
        <Icon name="download" />
        Export…
      </button>
      {isOpen && (
        <ExportDialog
          form="python"
          of={{ version: id }}
          title={`Export version ${number}`}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
