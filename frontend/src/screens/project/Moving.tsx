/** Mending a sorting: moving pages to another page set, and splitting a set into its sites. */
import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { notify } from "../../kit/toasts";
import { navigate, projectAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import type { PageChoice } from "../pages/api";
import { learnSets, movePages, splitSet } from "./api";

interface MoveProps {
  choice: PageChoice;
  /** "3 ticked pages". */
  subject: string;
  onMoved: () => unknown;
}

export function MovePages(props: MoveProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button quiet" onClick={() => setOpen(true)}>
        Move to another set
      </button>
      {open && <MoveDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function MoveDialog({ choice, subject, onMoved, onClose }: MoveProps & { onClose: () => void }) {
  const { pageSet } = usePageSet();
  const sets = useResource(() => api.pageSets.list(pageSet.project), []);
  const [target, setTarget] = useState(0);
  const [name, setName] = useState("");

  async function move() {
    const where = target ? { page_set: target } : { name: name.trim() };
    const moved = await movePages(pageSet.id, { ...choice, ...where });
    if (!target) await learnSets(pageSet.project, [moved.page_set]);
    notify(`Moved ${count(moved.page_count, "page")} to ${moved.name}.`);
    await onMoved();
  }

  return (
    <Dialog title={`Move ${subject}`} action="Move" onSubmit={move} onClose={onClose}>
      <label class="control">
        <span class="control-name">To</span>
        <select value={target} onChange={(event) => setTarget(Number(event.currentTarget.value))}>
          <option value={0}>A new page set</option>
          {sets.data
            ?.filter(({ id }) => id !== pageSet.id)
            .map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
        </select>
      </label>
      {!target && (
        <label class="control">
          <span class="control-name">Name</span>
          <input required value={name} onInput={(event) => setName(event.currentTarget.value)} />
        </label>
      )}
      <p class="hint">
        Their annotations go with them. If this set's template was learnt from them, learn it again.
      </p>
    </Dialog>
  );
}

const SPLITS = { site: "By site", folder: "By folder" };

export function SplitDialog({ onClose }: { onClose: () => void }) {
  const { pageSet } = usePageSet();
  const [by, setBy] = useState<keyof typeof SPLITS>("site");
  const found = useResource(() => splitSet(pageSet.id, { by, preview: true }), [by]);

  async function split() {
    const { parts } = await splitSet(pageSet.id, { by, preview: false });
    const ids = parts.flatMap(({ page_set }) => page_set ?? []);
    await learnSets(pageSet.project, ids);
    navigate(projectAddress(pageSet.project));
  }

  return (
    <Dialog title={`Split ${pageSet.name}`} action="Split" onSubmit={split} onClose={onClose}>
      <div class="row">
        <Segments label="Split" options={SPLITS} value={by} onChange={setBy} />
      </div>
      <Loaded resource={found}>
        {({ parts }) =>
          parts.length < 2 ? (
            <p>
              All of its pages are of one {by}. To part them otherwise, tick some or search for them
              in the list of pages, and move them.
            </p>
          ) : (
            <>
              <ul class="notes split-parts" tabIndex={0} aria-label="Parts">
                {parts.map(({ name, page_set, page_count }) => (
                  <li key={name}>
                    <strong>{name}</strong> {page_set === pageSet.id ? "keeps" : "gets"}{" "}
                    {count(page_count, "page")}
                  </li>
                ))}
              </ul>
              <p class="hint">Annotations go with their pages. Each set is then learnt anew.</p>
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
