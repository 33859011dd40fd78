import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { Segments } from "../../kit/Segments";
import { useProject } from "../../shell/scopes";
import {
  type Destination,
  destinations,
  type Kind,
  type Overview,
  type Saved,
  type Settings,
} from "./api";
import { EVENTS, type Group, isWebhook, KINDS } from "./kinds";
import { Checks, Input } from "./parts";

interface Props {
  group: Group;
  destination?: Destination;
  overview: Overview;
  onSaved: (saved: Saved) => Promise<void>;
  onClose: () => void;
}

export function DestinationDialog({ group, destination, overview, onSaved, onClose }: Props) {
  const { project, fields } = useProject();
  const isAlert = group === "alerts";
  const alertKind = overview.sends_mail ? "mail_alert" : "webhook_alert";
  const [kind, setKind] = useState<Kind>(destination?.kind ?? (isAlert ? alertKind : "address"));
  const [name, setName] = useState(destination?.name ?? "");
  const [url, setUrl] = useState("");
  const [database, setDatabase] = useState(
    overview.databases.find((each) => each === destination?.database) ?? overview.databases[0],
  );
  const [table, setTable] = useState(destination?.table ?? "");
  const [recipients, setRecipients] = useState(destination?.recipients.join(", ") ?? "");
  const [events, setEvents] = useState<Destination["events"]>(
    destination?.events ?? ["drift", "failure"],
  );
  const [fieldKeys, setFieldKeys] = useState(destination?.field_keys ?? []);

  const save = async () => {
    if (isAlert && !events.length) throw new Error("Choose at least one thing to hear of.");
    const existing = fieldKeys.filter((key) => fields.some(({ id }) => String(id) === key));
    const settings: Settings = {
      name,
      ...(isWebhook(kind) && url && { url }),
      ...(kind === "database" && { database, table }),
      ...(kind === "mail_alert" && { recipients: recipients.split(/[\s,;]+/).filter(Boolean) }),
      ...(isAlert && { events, field_keys: existing }),
    };
    await onSaved(
      await (destination
        ? destinations.change(destination.id, settings)
        : destinations.create(project.id, { ...settings, kind })),
    );
  };

  const kinds = Object.entries(KINDS).filter(([, each]) => each.group === group);
  const titles = Object.fromEntries(kinds.map(([each, { title }]) => [each, title]));
  const adding = isAlert ? "Add an alert" : "Add a destination";
  const obstacle = obstacleTo(kind, overview);
  return (
    <Dialog
      title={destination ? `Edit ${destination.name}` : adding}
      action={obstacle ? "Close" : "Save"}
      onSubmit={obstacle ? undefined : save}
      onClose={onClose}
    >
      {!destination && (
        <div>
          <Segments
            label="Kind"
            options={titles as Record<Kind, string>}
            value={kind}
            onChange={setKind}
          />
        </div>
      )}
      <p class="muted">{KINDS[kind].about}</p>
      {obstacle && <Banner tone="warn">{obstacle}</Banner>}
      {!obstacle && (
        <>
          {isWebhook(kind) && (
            <Input
              required={!destination?.host}
              label="Address"
              placeholder={destination?.host ? `Unchanged, at ${destination.host}` : "https://"}
              value={url}
              onChange={setUrl}
              hint="It is kept as a secret: only its host is shown again."
            />
          )}
          {kind === "database" && (
            <>
              <label class="control">
                <span class="control-name">Database</span>
                <select value={database} onChange={(e) => setDatabase(e.currentTarget.value)}>
                  {overview.databases.map((each) => (
                    <option key={each}>{each}</option>
                  ))}
                </select>
              </label>
              <Input
                required
                label="Table"
                value={table}
                onChange={setTable}
                hint="The studio makes it, and leaves alone any columns that you add."
              />
            </>
          )}
          {kind === "mail_alert" && (
            <Input
              required
              label="Recipients"
              value={recipients}
              onChange={setRecipients}
              hint="Mail addresses, with commas between."
            />
          )}
          {isAlert && (
            <Checks
              label="Tell of"
              options={Object.entries(EVENTS) as [keyof typeof EVENTS, string][]}
              chosen={events}
              onChange={setEvents}
            />
          )}
          {isAlert && events.includes("changed") && (
            <Checks
              label="Changed in these fields (with none, in any)"
              options={fields.map((field) => [String(field.id), field.name])}
              chosen={fieldKeys}
              onChange={setFieldKeys}
            />
          )}
          <Input label="Name" placeholder="Optional" value={name} onChange={setName} />
        </>
      )}
    </Dialog>
  );
}

function obstacleTo(kind: Kind, { databases, sends_mail }: Overview): string | undefined {
  if (kind === "database" && !databases.length) {
    return "This studio may write to no database. Whoever runs it can allow one, by setting STUDIO_DELIVER_TO_NAME to its URL.";
  }
  if (kind === "mail_alert" && !sends_mail) {
    return "This studio sends no mail. Whoever runs it can set STUDIO_MAIL_URL.";
  }
}
