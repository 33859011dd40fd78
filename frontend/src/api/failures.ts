/** Turning the API's refusals into sentences for people. */

interface Refusal {
  detail?: string;
  code?: string;
  inputs?: Record<string, string[]>;
}

/** `placements.0.page_set` is "Page set". A path is for programs, so only its last name is shown. */
function inputName(path: string): string {
  const name = path.split(".").findLast((step) => /\D/.test(step)) ?? "";
  return name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

function sentence(status: number, { detail, code, inputs = {} }: Refusal): string {
  if (code === "not_authenticated") return "You are signed out. Sign in again in another tab.";
  const problems = Object.entries(inputs).flatMap(([path, messages]) =>
    messages.map((message) => (inputName(path) ? `${inputName(path)}: ${message}` : message)),
  );
  if (problems.length) return [...new Set(problems)].join(" ");
  if (detail?.startsWith("CSRF Failed")) return "This tab's sign-in is out of date. Reload it.";
  if (detail) return detail;
  if (status === 413) return "That is more than the server takes in one request.";
  return `The server failed with status ${status}. Its log has the cause.`;
}

/** The API's code for the failure is the error's `cause`. A proxy's answer has none of its own. */
export function failure(status: number, body: unknown): Error {
  const refusal: Refusal = (typeof body === "object" && body) || {};
  const cause = refusal.code ?? (status >= 500 ? "unavailable" : undefined);
  return new Error(sentence(status, refusal), { cause });
}

/** Whether the thing was deleted or closed to the user, so that asking again is of no use. */
export const isGone = (error: unknown) => error instanceof Error && error.cause === "not_found";

/** Whether the fault is the server's, so that the same request may succeed later. */
export function isPassing(error: unknown): boolean {
  const passing: unknown[] = ["fault", "unavailable", "no_storage", "not_authenticated"];
  return error instanceof Error && passing.includes(error.cause);
}
