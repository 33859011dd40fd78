import { useEffect, useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { FileButton } from "../../kit/FileButton";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { messageOf } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { usePageSet } from "../../shell/scopes";
import { type UploadReport, uploadPages } from "./api";
import { chosenFiles, droppedFiles, type PathFile } from "./dropped";

/** Takes files that are dropped anywhere in the window. Says whether some hover over it. */
function useDrop(onDrop: (files: Promise<PathFile[]>) => void): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const hasFiles = (event: DragEvent) => Boolean(event.dataTransfer?.types.includes("Files"));
    const drop = (event: DragEvent) => {
      setOver(false);
      if (event.dataTransfer && hasFiles(event)) onDrop(droppedFiles(event.dataTransfer));
    };
    addEventListener("dragover", (event) => setOver(hasFiles(event)), { signal });
    addEventListener("dragleave", (event) => event.relatedTarget || setOver(false), { signal });
    addEventListener("drop", drop, { signal });
    return () => listening.abort();
  }, []);
  return over;
}

export function Upload() {
  const { pageSet, reloadPageSet } = usePageSet();
  const [sent, setSent] = useState(0);
  const [outcome, setOutcome] = useState<{ report?: UploadReport; error?: string }>({});
  const [upload, busy] = useAction(
    async (found: PathFile[] | Promise<PathFile[]>) => {
      setSent(0);
      setOutcome({});
      const files = await found;
      if (!files.length) throw new Error("There are no files in that.");
      const report = await uploadPages(pageSet.id, files, setSent).finally(reloadPageSet);
      setOutcome({ report });
    },
    (error) => setOutcome({ error: messageOf(error) }),
  );
  const over = useDrop(upload);
  const onFiles = (files: File[]) => upload(chosenFiles(files));
  const first = pageSet.page_count === 0;

  const buttons = (
    <>
      <FileButton multiple onFiles={onFiles}>
        <Icon name="page" />
        Choose files
      </FileButton>
      <FileButton folder onFiles={onFiles}>
        <Icon name="folder" />
        Choose a folder
      </FileButton>
    </>
  );
  const invitation = first ? (
    <Empty icon="upload" title="Drop HTML files, a folder or a ZIP here" actions={buttons}>
      Use pages of one kind from one site. Ten or more, with varied content, learn best.
    </Empty>
  ) : (
    <>
      <div class="fill">
        <h2>Add pages</h2>
        <p class="muted">Drop HTML files, a folder or a ZIP here.</p>
      </div>
      {buttons}
    </>
  );

  return (
    <>
      <div class={`drop-zone ${first ? "roomy" : ""} ${over ? "over" : ""}`}>
        {busy ? <Sending sent={sent} /> : invitation}
      </div>
      {outcome.error && <Banner tone="danger">{outcome.error}</Banner>}
      {outcome.report && <Report report={outcome.report} onDismiss={() => setOutcome({})} />}
    </>
  );
}

function Sending({ sent }: { sent: number }) {
  return (
    <div class="fill">
      <p role="status">{sent < 1 ? "Sending the files…" : "Reading the pages…"}</p>
      <progress value={sent} aria-label="Upload" />
    </div>
  );
}

function Report({ report, onDismiss }: { report: UploadReport; onDismiss: () => void }) {
  const { added, assets, duplicates, skipped, failed } = report;
  return (
    <Banner tone={failed.count || !added ? "warn" : "good"} onDismiss={onDismiss}>
      <strong>Added {count(added, "page")}.</strong>
      {assets > 0 &&
        ` Kept ${count(assets, "style or image", "styles and images")} for the preview.`}
      <Notes notes={failed} fate="could not be read" open />
      <Notes notes={duplicates} fate="already in the set" />
      <Notes notes={skipped} fate="skipped" open={!added} />
    </Banner>
  );
}

function Notes({
  notes,
  fate,
  open,
}: {
  notes: UploadReport["failed"];
  fate: string;
  open?: boolean;
}) {
  if (!notes.count) return null;
  const unlisted = notes.count - notes.files.length;
  return (
    <details open={open}>
      <summary>
        {count(notes.count, "file")} {fate}
      </summary>
      <ul class="notes" tabIndex={0}>
        {notes.files.map(({ name, reason }) => (
          <li key={name}>
            <strong>{name}</strong>: {reason}
          </li>
        ))}
        {unlisted > 0 && <li>and {number(unlisted)} more</li>}
      </ul>
    </details>
  );
}
