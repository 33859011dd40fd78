import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { usePageSet } from "../../shell/scopes";
import { importVersion, listBatches, publish, type Version } from "./api";
import { compareAddress } from "./Compare";

interface Props {
  onPublished: (version: Version) => Promise<void>;
  onClose: () => void;
}

interface NoteDialogProps extends Props {
  title: string;
  action: string;
  send: (note: string, acceptWorse: boolean) => Promise<Version>;
  /** Shown once the server has said that the scores fall. */
  ifWorse?: ComponentChildren;
  children: ComponentChildren;
}

/** Takes a note, and asks again if the new version scores worse. */
function NoteDialog({ action, send, ifWorse, onPublished, children, ...rest }: NoteDialogProps) {
  const [note, setNote] = useState("");
  const [worse, setWorse] = useState(false);
  const submit = () =>
    send(note, worse).then(onPublished, (error: Error) => {
      if (error.cause === "scores_worse") setWorse(true);
      throw error;
    });
  return (
    <Dialog {...rest} action={worse ? `${action} anyway` : action} danger={worse} onSubmit={submit}>
      <label class="control">
        <span class="control-name">Note</span>
        <textarea
          rows={2}
          maxLength={2000}
          placeholder="What changed, and why"
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      </label>
      {children}
      {worse && ifWorse}
    </Dialog>
  );
}

interface PublishProps extends Props {
  current?: Version;
  revision?: number;
  /** The id of the batch to offer as the baseline, if any. */
  batch: string;
}

export function PublishDialog({ current, revision, batch: offered, ...rest }: PublishProps) {
  const { pageSet } = usePageSet();
  const batches = useResource(() => listBatches(pageSet.id), []).data ?? [];
  const [batch, setBatch] = useState(offered);
  const [keepLayouts, setKeepLayouts] = useState(true);
  const older = (current?.layout_count ?? 1) - 1;
  return (
    <NoteDialog
      {...rest}
      title={`Publish the draft as version ${(current?.number ?? 0) + 1}`}
      action="Publish"
      send={(note, accept_worse) =>
        publish(pageSet.id, {
          note,
          accept_worse,
          revision,
          baseline_batch: Number(batch) || undefined,
          keep_layouts: keepLayouts,
        })
      }
      ifWorse={current && <a href={compareAddress(pageSet, current.number)}>See what changes</a>}
    >
      <div class="control">
        <label for="baseline">Baseline</label>
        <select id="baseline" value={batch} onChange={(e) => setBatch(e.currentTarget.value)}>
          <option value="">The set's pages, less the batches that drifted</option>
          {batches.map(({ id, name, page_count }) => (
            <option key={id} value={id}>
              {name} ({count(page_count, "page")})
            </option>
          ))}
        </select>
        <p class="hint">What these pages give counts as normal. Each run is compared with it.</p>
      </div>
      {older > 0 && (
        <label class="row">
          <input
            type="checkbox"
            checked={keepLayouts}
            onChange={() => setKeepLayouts(!keepLayouts)}
          />
          Go on reading the site's {count(older, "older layout")}
        </label>
      )}
    </NoteDialog>
  );
}

export function ImportDialog({ file, ...rest }: Props & { file: File }) {
  const { pageSet } = usePageSet();
  return (
    <NoteDialog
      {...rest}
      title={`Import ${file.name}`}
      action="Import"
      send={(note, acceptWorse) => importVersion(pageSet.id, file, note, acceptWorse)}
    >
      <p class="muted">
        It becomes the current version and the draft. The project gains any field that it lacks.
      </p>
    </NoteDialog>
  );
}
