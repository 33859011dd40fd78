/** The grid of a project's sites against its fields, under the actions on all or some of them. */
import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { AddField } from "../../shell/AddField";
import { Can, useCan } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import { schedules } from "../schedules/api";
import { Actions } from "./Actions";
import { type Grid, listWaiting, removeField, renameField, type Site } from "./api";
import { CellDialog } from "./CellDialog";
import { Controls } from "./Controls";
import { SiteRow } from "./SiteRow";
import { useCorrections } from "./useCorrections";
import { useSteadyOrder } from "./useGrid";

/** As many as a window shows. */
const SEARCHED_FROM = 10;
const STEPS: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveFocus(event: KeyboardEvent) {
  const from = event.target as HTMLElement;
  const [step, cell] = [STEPS[event.key], from.closest("td")];
  if (!step || !cell || !from.matches(".site-value")) return;
  const row = cell.closest("table")?.rows[(cell.closest("tr")?.rowIndex ?? 0) + step[0]];
  row?.cells[cell.cellIndex + step[1]]?.querySelector<HTMLElement>(".site-value")?.focus();
  event.preventDefault();
}

export function Sites({ grid, reload }: { grid: Grid; reload: () => Promise<void> }) {
  const { project, reloadProject } = useProject();
  const [canEdit, canAnnotate] = [useCan("edit"), useCan("annotate")];
  const [search, setSearch] = useState("");
  const [ticks, setTicks] = useState<number[]>([]);
  const corrections = useCorrections(grid.sites, reload);
  const waiting = useResource(async () => (canAnnotate ? listWaiting(project.id) : []), []).data;

  const due = useResource(() => schedules.list(project.id), [grid.is_working]).data ?? [];
  const nextRun = ({ page_set }: Site) =>
    due
      .flatMap((each) =>
        each.next_at && (each.page_sets?.includes(page_set) ?? true) ? [each.next_at] : [],
      )
      .sort()[0];

  const wanted = search.trim().toLowerCase();
  const listed = useSteadyOrder(grid.sites).filter((s) => s.name.toLowerCase().includes(wanted));
  const ticked = listed.filter((site) => ticks.includes(site.page_set));
  const tick = (sites: Site[], isWanted: boolean) => {
    const ids = sites.map((site) => site.page_set);
    setTicks([...ticks.filter((id) => !ids.includes(id)), ...(isWanted ? ids : [])]);
  };

  return (
    <section class="card sites" aria-label="Sites">
      <div class="bar">
        <h2>{grid.sites.length ? count(grid.sites.length, "site") : "Fields"}</h2>
        {(grid.sites.length > SEARCHED_FROM || search) && (
          <input
            type="search"
            aria-label="Search sites by name"
            placeholder="Search by name"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        )}
        <Can ability="edit">
          <AddField />
        </Can>
        {!corrections.last && canEdit && grid.sites.some(({ state }) => state === "proposed") && (
          <span class="hint">
            Dashed cells are proposals. Rest on one to see why, or to correct it.
          </span>
        )}
        {corrections.last && (
          <span class="row muted" role="status">
            <span class="clip">{corrections.last.summary}</span>
            <button type="button" class="button quiet" onClick={corrections.undo}>
              Undo
            </button>
          </span>
        )}
        {canEdit && grid.sites.length > 0 && (
          <Actions
            sites={ticked.length ? ticked : listed}
            extent={ticked.length ? "ticked" : wanted ? "listed" : "all"}
            onDone={reload}
          />
        )}
      </div>
      <div class="scroll">
        <table class="table site-grid" aria-label="Sites and fields" onKeyDown={moveFocus}>
          <thead>
            <tr>
              <th scope="col">
                <div class="row">
                  {canEdit && listed.length > 0 && (
                    <input
                      type="checkbox"
                      aria-label="Tick all sites"
                      checked={ticked.length === listed.length}
                      onChange={(event) => tick(listed, event.currentTarget.checked)}
                    />
                  )}
                  Site
                </div>
              </th>
              {grid.project_fields.map(({ id, name }) => (
                <th key={id} scope="col" class="site-field">
                  <FieldTag name={name} />
                  {canEdit && (
                    <div class="on-hover">
                      <Controls
                        kind="fields"
                        thing={{ id, name }}
                        stays="Published versions and their runs keep the field."
                        onRename={(next) => renameField(id, next).then(reloadProject)}
                        onDelete={() => removeField(id).then(reloadProject)}
                      />
                    </div>
                  )}
                </th>
              ))}
              <th scope="col" class="site-run">
                Last run
              </th>
            </tr>
          </thead>
          <tbody>
            {listed.map((site) => (
              <SiteRow
                key={site.page_set}
                site={site}
                nextRun={nextRun(site)}
                waiting={waiting?.find(({ page_set }) => page_set === site.page_set)}
                isTicked={ticks.includes(site.page_set)}
                onTick={(isWanted) => tick([site], isWanted)}
                onChange={reload}
                corrections={corrections}
              />
            ))}
          </tbody>
        </table>
        {wanted && !listed.length && <p class="padded muted">No site has that in its name.</p>}
        {!grid.project_fields.length && (
          <p class="padded muted">
            Fields are the columns of the project's table. Editors add them here, or as they label.
          </p>
        )}
      </div>
      <CellDialog sites={grid.sites} corrections={corrections} />
    </section>
  );
}
