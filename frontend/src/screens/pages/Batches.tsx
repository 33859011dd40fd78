import { useEffect, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { count, number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { DeleteButton } from "../../kit/RenameDelete";
import { Can } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { day, timeOfDay } from "../../shell/dates";
import { usePageSet } from "../../shell/scopes";
import { compareAgain } from "../changes/api";
import { type Batch, countLacked, endLacked, listBatches, lossesOfBatch, removeBatch } from "./api";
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
            {results.map((batch, index) => (
              <Item key={batch.id} batch={batch} isNewest={offset + index === 0} {...listing} />
            ))}
          </ul>
        )}
      </Loaded>
    </section>
  );
}

/** An upload does not say whether it is the whole site, so someone must. */
function Lacked({ batch, onEnded }: { batch: Batch; onEnded: () => Promise<unknown> }) {
  const lacked = useResource(() => countLacked(batch.id), [batch]);
  if (!lacked.data?.count) return null;
  const subject = count(lacked.data.count, "page");
  return (
    <div class="row hint">
      <span class="fill">It lacks {subject} that came before.</span>
      <Can ability="edit">
        <Confirm
          action="Mark as gone"
          subject={subject}
          onConfirm={() =>
            endLacked(batch.id)
              .then(() => compareAgain(batch.page_set))
              .then(onEnded)
          }
        >
          Do this if {batch.name} is the whole site. The pages that it lacks leave the tables,
          unless they failed. Their captures are kept, and deleting the batch brings them back.
        </Confirm>
      </Can>
    </div>
  );
}

type ItemProps = Listing & { batch: Batch; isNewest: boolean };

function Item({ batch, isNewest, narrowing, onNarrow, onDeleted }: ItemProps) {
  const { id, name, page_count, author, created_at, report } = batch;
  const [open, setOpen] = useState(false);
  const listed = narrowing?.filter.batch === id;
  const isAgain = page_count > report.added;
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
      {(report.updated > 0 || report.gone > 0) && (
        <p class="hint">
          {number(report.added)} new · {number(report.updated)} changed · {number(report.gone)} gone
        </p>
      )}
      {isAgain && isNewest && <Lacked batch={batch} onEnded={onDeleted} />}
      {noted && (
        <details class="hint" onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>Notes on its files</summary>
          {open && <FileNotes report={report} />}
        </details>
      )}
    </li>
  );
}
