/**
 * A moment without network loses nothing: a request waits until the studio answers again, and is
 * then sent again. Screens see only a slow answer.
 *
 * A change may have been made already, with only its answer lost. It therefore carries a key, by
 * which the server makes it once.
 */
import { useEffect, useState } from "preact/hooks";

/** The pauses between looks at a studio that is away. The last one repeats. */
const PAUSES_MS = [200, 500, 1000, 2000];
/** A request that fails this often, although the studio answers others, is at fault itself. */
const MOST_TRIES = 4;
/** What a proxy answers for a studio that is away, and the studio for its database. */
const AWAY = [502, 503, 504];
const UNREACHABLE = "The studio does not answer. Check that it is running, then try again.";

let outage: Promise<void> | undefined;
let isAway = false;
/** The changes that an outage held up. They are sent one by one, in the order they were made. */
let backlog: Promise<unknown> = Promise.resolve();
let changesHeld = 0;
const watchers = new Set<(isAway: boolean) => void>();

function setAway(now: boolean) {
  isAway = now;
  for (const watcher of watchers) watcher(now);
}

export function useIsAway(): boolean {
  const [away, watcher] = useState(isAway);
  useEffect(() => {
    watchers.add(watcher);
    watcher(isAway);
    return () => void watchers.delete(watcher);
  }, []);
  return away;
}

async function watchForReturn() {
  for (let looks = 0; ; looks++) {
    await new Promise((resume) => setTimeout(resume, PAUSES_MS[looks] ?? PAUSES_MS.at(-1)));
    const answer = await fetch("/healthz").catch(() => undefined);
    if (answer && !AWAY.includes(answer.status)) break;
    setAway(true);
  }
  outage = undefined;
  setAway(false);
}

/** Resolves when the studio answers. All who wait share one watch. */
function studioIsBack(): Promise<void> {
  outage ??= watchForReturn();
  return outage;
}

type Send<Answer> = () => Promise<Answer>;

/** The answer, or nothing if the request should be sent again. */
async function attempt<Answer extends { status: number }>(send: Send<Answer>) {
  const answer = await send().catch(() => undefined);
  return answer && !AWAY.includes(answer.status) ? answer : undefined;
}

async function again<Answer extends { status: number }>(send: Send<Answer>): Promise<Answer> {
  for (let tries = 2; ; tries++) {
    await studioIsBack();
    const answer = await send().catch(() => undefined);
    if (answer && (tries === MOST_TRIES || !AWAY.includes(answer.status))) return answer;
    if (tries === MOST_TRIES) throw new Error(UNREACHABLE, { cause: "unavailable" });
  }
}

/** Sends a change. `send` must put the key that it is given into the `Idempotency-Key` header. */
export async function sendChange<Answer extends { status: number }>(
  send: (key: string) => Promise<Answer>,
): Promise<Answer> {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const once = () => send(key);
  const answer = changesHeld ? undefined : await attempt(once);
  if (answer) return answer;
  changesHeld++;
  const sent = backlog.then(() => again(once));
  backlog = sent.catch(() => {}).finally(() => changesHeld--);
  return sent;
}

/** In place of `fetch`, for every request to the studio. */
export async function patientFetch(input: Request | string): Promise<Response> {
  if (typeof input === "string" || input.method === "GET") {
    const read = () => fetch(input);
    return (await attempt(read)) ?? again(read);
  }
  return sendChange((key) => {
    const request = input.clone();
    request.headers.set("Idempotency-Key", key);
    return fetch(request);
  });
}

addEventListener("beforeunload", (event) => changesHeld && event.preventDefault());
