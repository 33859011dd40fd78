import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { messageOf } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { type Delivery, type Destination, destinations } from "./api";
import { isWebhook, KINDS } from "./kinds";
import { moment } from "./parts";

const STATES: Record<Delivery["state"], { title: string; tone: string }> = {
  waiting: { title: "Waiting", tone: "" },
  retrying: { title: "Retrying", tone: "warn" },
  failed: { title: "Failed", tone: "danger" },
  sent: { title: "Sent", tone: "good" },
};
const ROWS = 8;

function State({ delivery }: { delivery: Delivery }) {
  const { title, tone } = STATES[delivery.state];
  return <span class={`badge ${tone}`}>{title}</span>;
}

function nextTry({ state, due_at }: Delivery): string {
  return state === "retrying" && due_at ? `Next try: ${moment(due_at)}.` : "";
}

/** How a destination stands, in its row. */
export function Standing({ destination }: { destination: Destination }) {
  const { kind, host, is_paused, delivery } = destination;
  if (isWebhook(kind) && !host) return <span class="badge warn">Needs its address again</span>;
  if (is_paused) return <span class="badge warn">Paused</span>;
  if (kind === "address") return <span class="badge good">Open to its token</span>;
  if (!delivery) return <span class="muted">Nothing sent yet</span>;
  const { sent_at, summary, tries } = delivery;
  return (
    <>
      <State delivery={delivery} /> {summary}
      <p class="hint">
        {tries.at(-1)?.outcome} {sent_at ? moment(sent_at) : nextTry(delivery)}
      </p>
    </>
  );
}

interface Props {
  destination: Destination;
  reload: () => Promise<void>;
  onClose: () => void;
}

export function Log({ destination, reload, onClose }: Props) {
  const { id, kind, name, delivery, is_paused } = destination;
  const [offset, setOffset] = useState(0);
  const [error, setError] = useState("");
  const log = useResource(
    () => destinations.log(id, { limit: ROWS, offset }),
    [offset, destination],
  );
  const [act, busy] = useAction(
    (work: (id: number) => Promise<unknown>) => work(id).then(reload),
    (failure) => setError(messageOf(failure)),
  );
  const button = (caption: string, work: (id: number) => Promise<unknown>) => (
    <button type="button" class="button" disabled={busy || is_paused} onClick={() => act(work)}>
      {caption}
    </button>
  );
  const again = KINDS[kind].group === "alerts" ? "Send a test" : "Send the whole table again";
  return (
    <Dialog title={`Log of ${name}`} action="Close" onClose={onClose}>
      <Loaded resource={log}>
        {({ results, count }) => (
          <>
            {count === 0 && <p class="muted">Nothing has been sent yet.</p>}
            <ol class="delivery-log" aria-label="Deliveries">
              {results.map((each) => (
                <li key={each.id}>
                  <State delivery={each} /> {each.summary}
                  {each.tries.map(({ at, outcome }) => (
                    <p key={at} class="hint">
                      {moment(at)} · {outcome}
                    </p>
                  ))}
                  <p class="hint">{nextTry(each)}</p>
                </li>
              ))}
            </ol>
            <Pager
              noun="deliveries"
              offset={offset}
              size={ROWS}
              total={count}
              onChange={setOffset}
            />
          </>
        )}
      </Loaded>
      <Can ability="edit">
        <div class="row">
          {delivery && !delivery.sent_at && button("Retry now", destinations.retry)}
          {button(again, destinations.sendAgain)}
        </div>
      </Can>
      {error && <p class="control-error">{error}</p>}
    </Dialog>
  );
}
