import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { FileButton } from "../../kit/FileButton";
import { percent } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { useAction } from "../../kit/useAction";
import { useProject } from "../../shell/scopes";
import type { Upload } from "./api";
import { chosenFiles, droppedFiles, type PathFile } from "./dropped";
import { Namesakes } from "./Namesakes";
import { Outcome } from "./Report";
import { Sorting } from "./Sorting";
import { type Entry, useUploads } from "./useUploads";

const FORMATS = "HTML, MHTML, ZIP, tar.gz or WARC";

/** Takes files that are dropped anywhere in the window. Says whether some hover over it. */
function useDrop(onDrop: (files: Promise<PathFile[]>) => void): boolean {
  const [over, setOver] = useState(false);
  // Before painting, so that a drop counts as soon as its zone shows.
  useLayoutEffect(() => {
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

interface Props {
  /** Without one, the pages are always sorted by template. */
  pageSet?: number;
  /** Advice for someone who has no pages yet. With it, the drop zone is large. */
  welcome?: ComponentChildren;
  /** The drop zone shows only while files hover over the window. */
  isFolded?: boolean;
  onAdded: (upload: Upload) => void;
  /** Other ways to add pages, as buttons. */
  children?: ComponentChildren;
}

export function Uploader({ pageSet, welcome, isFolded, onAdded, children }: Props) {
  const { project } = useProject();
  const { entries, send, show, cancel, dismiss } = useUploads(project.id, pageSet, onAdded);
  const [upload] = useAction(async (found: PathFile[] | Promise<PathFile[]>) => send(await found));
  const [stop] = useAction(cancel);
  const over = useDrop(upload);
  const onFiles = (files: File[]) => upload(chosenFiles(files));
  const roomy = welcome && !entries.length;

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
      {children}
    </>
  );

  function card(entry: Entry) {
    const { upload } = entry;
    const onCancel = () => stop(entry);
    if (upload.state === "receiving" || upload.state === "unpacking") {
      return <Progress key={upload.id} {...entry} onCancel={onCancel} />;
    }
    const onPlaced = (placed: Entry["upload"]) => show({ upload: placed });
    if (upload.state === "asking" && upload.question) {
      const asked = { upload, question: upload.question, onCancel };
      return <Namesakes key={upload.id} {...asked} onAnswered={onPlaced} />;
    }
    if (upload.state === "sorted") {
      return <Sorting key={upload.id} upload={upload} onPlaced={onPlaced} onCancel={onCancel} />;
    }
    return <Outcome key={upload.id} upload={upload} onDismiss={() => dismiss(entry)} />;
  }

  return (
    <>
      <div
        class={`drop-zone ${roomy ? "roomy" : ""} ${over ? "over" : ""}`}
        hidden={isFolded && !over}
      >
        {roomy ? (
          <Empty icon="upload" title="Drop files or a folder here" actions={buttons}>
            {welcome} Files may be {FORMATS}.
          </Empty>
        ) : (
          <>
            <div class="fill">
              <h2>Add pages</h2>
              <p class="muted">Drop a folder or files here: {FORMATS}.</p>
            </div>
            {buttons}
          </>
        )}
      </div>
      {entries.map(card)}
    </>
  );
}

function doing({ upload: { state, job, author }, sent }: Entry): string {
  if (state === "unpacking") return job?.message || "Waiting for a worker to unpack the files";
  if (sent === undefined) return `${author ?? "Someone"} began an upload that is not all sent yet`;
  return sent < 1
    ? `Sending the files: ${percent(Math.floor(sent * 100) / 100)}`
    : "Reading the pages";
}

function Progress({ onCancel, ...entry }: Entry & { onCancel: () => void }) {
  const { upload, sent, stalled } = entry;
  const cancel = (
    <button type="button" class="button" onClick={onCancel}>
      Cancel
    </button>
  );
  if (stalled) {
    const actions = (
      <>
        <button type="button" class="button" onClick={() => stalled.resume()}>
          Go on sending
        </button>
        {cancel}
      </>
    );
    return (
      <Banner tone="danger" action={actions}>
        <strong>Sending stopped.</strong> {stalled.error} What was sent is kept.
      </Banner>
    );
  }
  return (
    <div class="banner job-progress">
      <div>
        <p class="clip" role="status">
          {doing(entry)}
        </p>
        <progress value={sent ?? upload.job?.progress ?? 0} aria-label="Upload" />
      </div>
      {cancel}
    </div>
  );
}
