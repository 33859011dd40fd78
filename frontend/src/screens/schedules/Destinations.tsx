import { useState } from "preact/hooks";
import { Icon } from "../../kit/Icon";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { useParameter } from "../../shell/routing";
import { Secret } from "../../shell/Secret";
import { type Destination, destinations, type Overview, type Saved } from "./api";
import { DestinationDialog } from "./DestinationDialog";
import { EVENTS, type Group, isWebhook, KINDS } from "./kinds";
import { Log, Standing } from "./Log";
import { Quiet } from "./parts";

const GROUPS = {
  records: {
    title: "Deliver to",
    add: "Add a destination",
    empty:
      "Get the table at a stable address, by webhook, or in a database. Doubted values are marked, and a run that drifted is held back.",
  },
  alerts: {
    title: "Alerts",
    add: "Add an alert",
    empty: "Hear once, by mail or chat, when a site drifts, a fetch fails, or records change.",
  },
};

function describe({ kind, name, host, database, table, recipients, events }: Destination): string {
  const place = kind === "database" ? `${table} in ${database}` : host || recipients.join(", ");
  const heard = events.map((event) => EVENTS[event]).join("; ");
  return [KINDS[kind].title, place !== name && place, heard].filter(Boolean).join(" · ");
}

interface Props {
  group: Group;
  list: Destination[];
  overview: Overview;
  reload: () => Promise<void>;
}

export function Destinations({ group, list, overview, reload }: Props) {
  const { title, add, empty } = GROUPS[group];
  const own = list.filter(({ kind }) => KINDS[kind].group === group);
  const [editing, setEditing] = useState<{ destination?: Destination }>();
  const [secrets, setSecrets] = useState<Saved[]>([]);
  const [logId, setLogId] = useParameter("log");
  const logged = own.find(({ id }) => String(id) === logId);
  const keep = async (answer: Saved) => {
    await reload();
    setEditing(undefined); // An open dialog would keep the focus from the secret.
    const isOther = ({ destination }: Saved) => destination.id !== answer.destination.id;
    if (answer.secret) setSecrets([...secrets.filter(isOther), answer]);
  };
  const [pause] = useAction(({ id, is_paused }: Destination) =>
    destinations.change(id, { is_paused: !is_paused }).then(keep),
  );
  return (
    <section class="card" aria-label={title}>
      <div class="bar">
        <h2>{title}</h2>
        <Can ability="edit">
          <button type="button" class="button push" onClick={() => setEditing({})}>
            <Icon name="plus" />
            {add}
          </button>
        </Can>
      </div>
      {secrets
        .filter((saved) => own.some(({ id }) => id === saved.destination.id))
        .map((saved) => (
          <NewSecret
            key={saved.secret}
            saved={saved}
            onDismiss={() => setSecrets(secrets.filter((each) => each !== saved))}
          />
        ))}
      {own.length === 0 ? (
        <p class="padded muted">{empty}</p>
      ) : (
        <table class="table" aria-label={title}>
          <tbody>
            {own.map((destination) => {
              const { id, kind, name, is_paused } = destination;
              return (
                <tr key={id}>
                  <th scope="row" class="delivery-name">
                    {name}
                    <p class="hint">{describe(destination)}</p>
                  </th>
                  <td>
                    <Standing destination={destination} />
                  </td>
                  <td class="tight delivery-actions">
                    {kind !== "address" && (
                      <Quiet caption="Log" subject={name} onClick={() => setLogId(String(id))} />
                    )}
                    <Can ability="edit">
                      {(kind === "address" || isWebhook(kind)) && (
                        <Confirm
                          action={kind === "address" ? "Replace token" : "Replace secret"}
                          subject={`of ${name}`}
                          onConfirm={() => destinations.renewSecret(id).then(keep)}
                        >
                          The old one stops working at once. The new one is shown only once.
                        </Confirm>
                      )}
                      <Quiet
                        caption={is_paused ? "Resume" : "Pause"}
                        subject={name}
                        onClick={() => pause(destination)}
                      />
                      <Quiet
                        caption="Edit"
                        subject={name}
                        onClick={() => setEditing({ destination })}
                      />
                      <Confirm
                        action="Remove"
                        subject={name}
                        onConfirm={() => destinations.remove(id).then(reload)}
                      >
                        {kind === "address"
                          ? "Whatever reads this address stops working."
                          : "Its log goes too, with anything that waits to be sent."}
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
        <DestinationDialog
          {...editing}
          group={group}
          overview={overview}
          onSaved={keep}
          onClose={() => setEditing(undefined)}
        />
      )}
      {logged && <Log destination={logged} reload={reload} onClose={() => setLogId("")} />}
    </section>
  );
}

function NewSecret({ saved, onDismiss }: { saved: Saved; onDismiss: () => void }) {
  const { address, secret } = saved;
  const advice = address
    ? "Whoever has it can read this table, and nothing else. For the other formats, change .csv to .jsonl or .xlsx."
    : "The receiver checks each request with it, using any Standard Webhooks library.";
  return (
    <div class="delivery-secret">
      <Secret
        label={address ? "Stable address" : "Signing secret"}
        value={address ?? secret ?? ""}
        advice={advice}
        onDismiss={onDismiss}
      />
    </div>
  );
}
