import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { count } from "../../kit/format";
import { usePageSet } from "../../shell/scopes";
import { importVersion, listBatches, publish, type Standing, type Version } from "./api";
import { compareAddress } from "./Compare";
import { Note, PublishingDialog } from "./following";

interface Props {
  onPublished: () => Promise<void>;
  onClose: () => void;
}

const NOTE_HINT = "What changed, and why";

interface PublishProps extends Props {
  current?: Version;
  draft: Standing;
  /** What to offer as the baseline: a batch's id, "run", or nothing. */
  batch: string;
  /** The id of a run whose pages may be the baseline. */
  run?: number;
}

export function PublishDialog({ current, draft, batch: offered, run, ...rest }: PublishProps) {
  const { pageSet } = usePageSet();
  const batches = useResource(() => listBatches(pageSet.id), []).data ?? [];
  const [batch, setBatch] = useState(offered);
  const [keepLayouts, setKeepLayouts] = useState(true);
  const [note, setNote] = useState("");
  return (
    <PublishingDialog
      {...rest}
      title={`Publish the draft as version ${(current?.number ?? 0) + 1}`}
      action="Publish"
      send={(accept_worse) =>
        publish(pageSet.id, {
          note,
          accept_worse,
          revision: draft.revision ?? undefined,
          baseline_batch: Number(batch) || undefined,
          baseline_run: batch === "run" ? run : undefined,
          keep_layouts: keepLayouts,
        })
      }
      choices={[batch, keepLayouts]}
      ifWorse={
        current &&
        draft.state === "unpublished" && (
          <a href={compareAddress(pageSet, current.number)}>See what changes</a>
        )
      }
    >
      <Note hint={NOTE_HINT} value={note} onInput={setNote} />
      <div class="control">
        <label for="baseline">Baseline</label>
        <select id="baseline" value={batch} onChange={(e) => setBatch(e.currentTarget.value)}>
          <option value="">The pages that are known to be right</option>
          {run && <option value="run">The pages of the run that you accepted</option>}
          {batches.map(({ id, name, page_count }) => (
            <option key={id} value={id}>
              {name} ({count(page_count, "page")})
            </option>
          ))}
        </select>
        <p class="hint">
          {batch
            ? "Whatever these pages give counts as normal from now on, so look at their records first."
            : "Those that it was labelled on or checked on before, and batches that are like them. Each run is compared with what they give."}
        </p>
      </div>
      {draft.older_designs > 0 && (
        <label class="row">
          <input
            type="checkbox"
            checked={keepLayouts}
            onChange={() => setKeepLayouts(!keepLayouts)}
          />
          Go on reading the site's {count(draft.older_designs, "older design")}
        </label>
      )}
    </PublishingDialog>
  );
}

export function ImportDialog({ file, ...rest }: Props & { file: File }) {
  const { pageSet } = usePageSet();
  const [note, setNote] = useState("");
  return (
    <PublishingDialog
      {...rest}
      title={`Import ${file.name}`}
      action="Import"
      send={(acceptWorse) => importVersion(pageSet.id, file, note, acceptWorse)}
    >
      <Note hint={NOTE_HINT} value={note} onInput={setNote} />
      <p class="muted">
        It becomes the current version and the draft. The project gains any field that it lacks.
      </p>
    </PublishingDialog>
  );
}
