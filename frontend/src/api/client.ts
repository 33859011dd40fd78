import createClient from "openapi-fetch";
import { session } from "../shell/session";
import { patientFetch, sendChange } from "./connection";
import { failure } from "./failures";
import type { paths } from "./schema.gen";

/** The most that the API lists in one answer. */
const LONGEST_LIST = 1000;

/** Signing in again in another tab changes the cookie, so it wins over the shell's token. */
function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1] ?? session().csrf;
}

export const http = createClient<paths>({ fetch: patientFetch });

http.use({ onRequest: ({ request }) => request.headers.set("X-CSRFToken", csrfToken()) });

/** The options of a call to an address with an id, without a query or with one. */
export const at = (id: number) => ({ params: { path: { id } } });
export const asking = <Query>(id: number, query: Query) => ({ params: { path: { id }, query } });

/** The data of an answer. A failure is thrown, with a message that is ready to show. */
export async function data<Data>(
  call: Promise<{ data?: Data; error?: unknown; response: Response }>,
): Promise<Data> {
  const answer = await call;
  if (!answer.response.ok) throw failure(answer.response.status, answer.error);
  return answer.data as Data;
}

export interface Window {
  limit: number;
  offset: number;
}

/** Every item of a paged list. */
export async function all<Item>(
  list: (window: Window) => Promise<{ next: string | null; results: Item[] }>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (;;) {
    const { next, results } = await list({ limit: LONGEST_LIST, offset: items.length });
    items.push(...results);
    if (!next) return items;
  }
}

/** The answer at an address that is no typed call, such as a file. A failure is thrown. */
export async function fetched(address: string): Promise<Response> {
  const response = await patientFetch(address);
  if (!response.ok) throw failure(response.status, await response.json().catch(() => undefined));
  return response;
}

/** Posts files. `fetch` cannot tell how much of a request has been sent. */
export async function sendForm<Data>(
  url: string,
  form: FormData,
  onProgress?: (sent: number) => void,
): Promise<Data> {
  const { status, response } = await sendChange(
    (key) =>
      new Promise<XMLHttpRequest>((resolve, reject) => {
        const request = new XMLHttpRequest();
        request.open("POST", url);
        request.responseType = "json";
        request.setRequestHeader("X-CSRFToken", csrfToken());
        request.setRequestHeader("Idempotency-Key", key);
        request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
        request.onerror = reject;
        request.onload = () => resolve(request);
        request.send(form);
      }),
  );
  if (status >= 300) throw failure(status, response);
  return response;
}
