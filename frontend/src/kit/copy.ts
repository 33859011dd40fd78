import { notify } from "./toasts";

/** Browsers give the clipboard only to HTTPS and loopback. Elsewhere `select` selects the text. */
export async function copyFrom(text: string, select: () => unknown): Promise<void> {
  if (!isSecureContext) {
    select();
    throw new Error("It is selected: copy it with your keyboard.");
  }
  await navigator.clipboard.writeText(text);
  notify("Copied");
}
