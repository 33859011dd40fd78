// @vitest-environment jsdom
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { patientFetch } from "./connection";

let isUp: (request: Request) => boolean;
let received: Request[];

const change = (name: string) =>
  patientFetch(new Request(`http://studio.test/${name}`, { method: "POST", body: name }));

beforeEach(() => {
  received = [];
  vi.useFakeTimers();
  vi.stubGlobal("fetch", async (input: Request | string) => {
    const request = typeof input === "string" ? new Request(`http://studio.test${input}`) : input;
    if (request.method === "POST") received.push(request);
    if (!isUp(request)) throw new TypeError("Failed to fetch");
    return new Response(await request.text());
  });
});
afterEach(() => vi.useRealTimers());

test("changes outlast a long outage, and are then sent in order under their first keys", async () => {
  isUp = () => false;
  const first = change("first");
  await vi.advanceTimersByTimeAsync(1000);
  const [second, read] = [change("second"), patientFetch("/read")];
  await vi.advanceTimersByTimeAsync(600_000);
  const key = received[0]?.headers.get("Idempotency-Key");

  [isUp, received] = [() => true, []];
  await vi.advanceTimersByTimeAsync(5000);
  expect(await (await first).text()).toBe("first");
  expect([(await second).ok, (await read).ok]).toEqual([true, true]);
  expect(received.map(({ url }) => url.split("/").at(-1))).toEqual(["first", "second"]);
  expect(received.map(({ headers }) => headers.get("Idempotency-Key") === key)).toEqual([
    true,
    false,
  ]);
});

test("a request that fails while the studio answers is given up, and holds up no other", async () => {
  isUp = ({ url }) => !url.endsWith("cursed");
  const cursed = change("cursed").catch((error: Error) => error.message);
  await vi.advanceTimersByTimeAsync(100);
  const next = change("next");
  await vi.advanceTimersByTimeAsync(5000);
  expect(await cursed).toContain("does not answer");
  expect((await next).ok).toBe(true);
});
