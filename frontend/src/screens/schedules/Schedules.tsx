import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { useProject } from "../../shell/scopes";
import { type Schedule, type Site, schedules } from "./api";
import { Checks, Input, Quiet } from "./parts";

const SITES_NAMED = 3;

/** "Mon, Mar 4, 07:00", on the clocks of the schedule's own zone. */
function inZone(time: string, timeZone: string): string {
  const date = { weekday: "short", month: "short", day: "numeric" } as const;
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  try {
    return new Date(time).toLocaleString("en", { ...date, ...clock, timeZone });
  } catch {
    return time; // The server knows a few zones that a browser does not.
  }
}

function sitesOf({ page_sets }: Schedule, sites: Site[]): string {
  if (!page_sets) return "All sites";
  const names = sites.filter((site) => page_sets.includes(site.page_set)).map(({ name }) => name);
  return names.length && names.length <= SITES_NAMED
    ? names.join(", ")
    : count(names.length, "site");
}

interface Props {
  list: Schedule[];
  sites: Site[];
  reload: () => Promise<void>;
}

export function Schedules({ list, sites, reload }: Props) {
  const [editing, setEditing] = useState<{ schedule?: Schedule }>();
  const [pause] = useAction(({ id, is_paused }: Schedule) =>
    schedules.change(id, { is_paused: !is_paused }).then(reload),
  );
  return (
    <section class="card" aria-label="Schedules">
      <div class="bar">
        <h2>Schedules</h2>
        <Can ability="edit">
          <button type="button" class="button push" onClick={() => setEditing({})}>
            <Icon name="plus" />
            Add a schedule
          </button>
        </Can>
      </div>
      {list.length === 0 ? (
        <p class="padded muted">
          Say when, such as “every weekday at 6:30”. Each site is then fetched, run with its
          published version, compared and delivered.
        </p>
      ) : (
        <table class="table" aria-label="Schedules">
          <tbody>
            {list.map((schedule) => {
              const { id, when, meaning, time_zone, next_at } = schedule;
              return (
                <tr key={id}>
                  <th scope="row" class="delivery-name">
                    {when}
                    <p class="hint">
                      {meaning} · {time_zone}
                    </p>
                  </th>
                  <td>{sitesOf(schedule, sites)}</td>
                  <td class="tight">
                    {next_at ? (
                      `Next: ${inZone(next_at, time_zone)}`
                    ) : (
                      <span class="badge warn">Paused</span>
                    )}
                  </td>
                  <td class="tight">
                    <Can ability="edit">
                      <Quiet
                        caption={next_at ? "Pause" : "Resume"}
                        subject={when}
                        onClick={() => pause(schedule)}
                      />
                      <Quiet
                        caption="Edit"
                        subject={when}
                        onClick={() => setEditing({ schedule })}
                      />
                      <Confirm
                        action="Remove"
                        subject={`the schedule “${when}”`}
                        onConfirm={() => schedules.remove(id).then(reload)}
                      >
                        What was fetched and delivered stays.
                      </Confirm>
                    </Can>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {editing && (
        <ScheduleDialog
          {...editing}
          sites={sites}
          reload={reload}
          onClose={() => setEditing(undefined)}
        />
      )}
    </section>
  );
}

interface DialogProps extends Omit<Props, "list"> {
  schedule?: Schedule;
  onClose: () => void;
}

function ScheduleDialog({ schedule, sites, reload, onClose }: DialogProps) {
  const { project } = useProject();
  const [when, setWhen] = useState(schedule?.when ?? "every day at 7:00");
  const [zone, setZone] = useState(
    schedule?.time_zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  const [chosen, setChosen] = useState(schedule?.page_sets ?? null);
  const timing = { when: when.trim() || "every", time_zone: zone.trim() || "UTC" };
  const preview = useResource(() => schedules.preview(project.id, timing), [when, zone]);
  const save = async () => {
    if (chosen?.length === 0) throw new Error("Choose at least one site.");
    const body = { ...timing, page_sets: chosen };
    await (schedule ? schedules.change(schedule.id, body) : schedules.create(project.id, body));
    await reload();
  };
  return (
    <Dialog
      title={schedule ? "Edit the schedule" : "Add a schedule"}
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <Input
        required
        label="When"
        value={when}
        onChange={setWhen}
        hint="In plain words, such as “Mondays and Thursdays at 6 pm” or “every 2 hours”, or as cron."
      />
      <label class="control">
        <span class="control-name">Time zone</span>
        <input list="time-zones" value={zone} onInput={(e) => setZone(e.currentTarget.value)} />
      </label>
      <datalist id="time-zones">
        {["UTC", ...Intl.supportedValuesOf("timeZone")].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div class="delivery-preview" role="status">
        {preview.error}
        {preview.data && (
          <>
            <strong>{preview.data.meaning}</strong>
            <p>Next: {preview.data.upcoming.map((time) => inZone(time, zone)).join(" · ")}</p>
          </>
        )}
      </div>
      {(sites.length > 1 || chosen) && (
        <label class="row">
          <input type="checkbox" checked={!chosen} onChange={() => setChosen(chosen ? null : [])} />
          All sites, also those that are added later
        </label>
      )}
      {chosen && (
        <Checks
          label="Sites"
          options={sites.map((site) => [site.page_set, site.name])}
          chosen={chosen}
          onChange={setChosen}
        />
      )}
    </Dialog>
  );
}
