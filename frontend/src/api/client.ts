import createClient from "openapi-fetch";
import { session } from "../shell/session";
import type { paths } from "./schema.gen";

/** The most that the API lists in one answer. */
const LONGEST_LIST = 1000;
const UNREACHABLE = "The studio does not answer. Check that it is running, then try again.";

/** The API's code for the failure is the error's `cause`. */
function failure(status: number, body: unknown): Error {
  const { detail, code } = (body ?? {}) as { detail?: string; code?: string };
  if (code === "not_authenticated") return new Error("You are signed out. Reload to sign in.");
  if (detail) return new Error(detail, { cause: code });
  if (status === 413) return new Error("That is more than the server takes in one request.");
  return new Error(`The server failed with status ${status}. Its log has the cause.`);
}

/** Signing in again in another tab changes the cookie, so it wins over the shell's token. */
function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1] ?? session().csrf;
}

export const http = createClient<paths>();

http.use({
  onRequest: ({ request }) => request.headers.set("X-CSRFToken", csrfToken()),
  onError: () => new Error(UNREACHABLE),
});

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

/** Posts files. `fetch` cannot tell how much of a request has been sent. */
export function sendForm<Data>(url: string, form: FormData, onProgress?: (sent: number) => void) {
  return new Promise<Data>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onload = () =>
      request.status < 300
        ? resolve(request.response)
        : reject(failure(request.status, request.response));
    request.send(form);
  });
}
