import { useEffect, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { DeleteButton } from "../../kit/RenameDelete";
import { Can } from "../../shell/access";
import { day, timeOfDay } from "../../shell/dates";
import { usePageSet } from "../../shell/scopes";
import { type Batch, listBatches, lossesOfBatch, removeBatch } from "./api";
import type { Listing } from "./listing";
import { FileNotes } from "./Report";

const BATCHES_SHOWN = 5;

export function Batches(listing: Listing) {
  const { pageSet } = usePageSet();
  const [offset, setOffset] = useState(0);
  useEffect(() => setOffset(0), [listing.changes]);
  const batches = useResource(
    () => listBatches(pageSet.id, { offset, limit: BATCHES_SHOWN }),
    [offset, listing.changes],
  );
  const total = batches.data?.count ?? 0;
  if (!total && !batches.error) return null;
  return (
    <section class="card" aria-label="Batches">
      <div class="bar">
        <h2 class="fill">Batches</h2>
        <Pager
          noun="batches"
          offset={offset}
          size={BATCHES_SHOWN}
          total={total}
          onChange={setOffset}
        />
      </div>
      <Loaded resource={batches}>
        {({ results }) => (
          <ul>
            {results.map((batch) => (
              <Item key={batch.id} batch={batch} {...listing} />
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}

function Item({ batch, narrowing, onNarrow, onDeleted }: Listing & { batch: Batch }) {
  const { id, name, page_count, author, created_at, report } = batch;
  const [open, setOpen] = useState(false);
  const listed = narrowing?.filter.batch === id;
  const noted = report.failed.count + report.skipped.count + report.duplicates.count > 0;
  return (
    <li class="batch">
      <div class="row">
        <button
          type="button"
          class="clip fill"
          title="List only this batch's pages"
          aria-pressed={listed}
          onClick={() => onNarrow(listed ? undefined : { caption: name, filter: { batch: id } })}
        >
          {name}
        </button>
        <Can ability="edit">
          <DeleteButton
            name={`the batch ${name}`}
            consequence="Pages that another batch also brought stay, and runs keep their records."
            getLosses={() => lossesOfBatch(id)}
            onDelete={() => removeBatch(id).then(onDeleted)}
          />
        </Can>
      </div>
      <p class="hint">
        {count(page_count, "page")} · {day(created_at)}, {timeOfDay(created_at)}
        {author && ` · ${author}`}
      </p>
      {noted && (
        <details class="hint" onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>Notes on its files</summary>
          {open && <FileNotes report={report} />}
        </details>
      )}
    </li>
  );
}
