import { useResource } from "../../api/useResource";
import { IconButton } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { recentDay, timeOfDay } from "../../shell/dates";
import { filter, useAsked } from "./address";
import { type Change, type Comparison, listChanges } from "./api";
import { caption, Differences, KindBadge } from "./cells";
import { KeyCell, Paging, ROWS_SHOWN, Search } from "./Rows";

const KINDS = { "": "All", new: "New", changed: "Changed", gone: "Gone" };

/** The number of the comparison that the address names, by default the latest. None for "all". */
export function useComparison(latest: Comparison | null): number | undefined {
  const asked = useAsked()("comparison");
  return asked === "all" ? undefined : Number(asked) || latest?.number;
}

export function Changes({ latest, columns }: { latest: Comparison; columns: string[] }) {
  const asked = useAsked();
  const comparison = useComparison(latest);
  const [search, field, offset] = [asked("search"), asked("field"), Number(asked("offset")) || 0];
  const kind = (asked("kind") || undefined) as Change["kind"] | undefined;
  const query = { search, kind, field: field || undefined, comparison, offset, limit: ROWS_SHOWN };
  const changes = useResource(
    () => listChanges(latest.page_set, query),
    [JSON.stringify(query), latest.number],
  );
  const step = (by: number) => filter({ comparison: (comparison ?? latest.number) + by });
  return (
    <section class="pane" aria-label="Changes">
      <div class="bar">
        <Search />
        <Segments
          label="Kind"
          options={KINDS}
          value={kind ?? ""}
          onChange={(value) => filter({ kind: value })}
        />
        <select
          aria-label="Changed field"
          value={field}
          onChange={(event) => filter({ field: event.currentTarget.value })}
        >
          <option value="">Any field</option>
          {columns.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {comparison && (
          <div class="row pager">
            <IconButton
              icon="left"
              label="The comparison before"
              disabled={comparison <= 1}
              onClick={() => step(-1)}
            />
            comparison {comparison} of {latest.number}
            <IconButton
              icon="right"
              label="The next comparison"
              disabled={comparison >= latest.number}
              onClick={() => step(1)}
            />
          </div>
        )}
        <label class="row">
          <input
            type="checkbox"
            checked={!comparison}
            onChange={() => filter({ comparison: comparison ? "all" : "" })}
          />
          All time
        </label>
        <Paging noun="change" offset={offset} total={changes.data?.count} />
      </div>
      <div class="scroll" tabIndex={0}>
        <Loaded resource={changes}>
          {({ results }) =>
            results.length ? (
              <ChangeTable changes={results} />
            ) : (
              <p class="padded muted">
                {search || kind || field
                  ? "No change matches."
                  : "Nothing had changed. Earlier changes are under All time."}
              </p>
            )
          }
        </Loaded>
      </div>
    </section>
  );
}

function ChangeTable({ changes }: { changes: Change[] }) {
  const open = useAsked()("row");
  return (
    <table class="table site-rows" aria-label="Changes">
      <thead>
        <tr>
          <th>Change</th>
          <th>Key</th>
          <th>Record</th>
          <th>Old and new values</th>
          <th>When</th>
        </tr>
      </thead>
      <tbody>
        {changes.map((change, index) => (
          <tr key={index} aria-current={open === `${change.number}` || undefined}>
            <td class="tight">
              <KindBadge kind={change.kind} />
            </td>
            <KeyCell row={change} />
            <td class="clip">{caption(change)}</td>
            <td class="changed-values">
              <Differences change={change} />
            </td>
            <td class="tight muted">
              {recentDay(change.moment)}, {timeOfDay(change.moment)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
