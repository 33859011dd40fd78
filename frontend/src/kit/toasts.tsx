import { useState } from "preact/hooks";
import { Banner, type Tone } from "./Banner";

/** Long enough to read a sentence. An error stays until it is dismissed. */
const NOTICE_MS = 5000;

interface Toast {
  tone: Tone;
  message: string;
}

let update: (change: (all: Toast[]) => Toast[]) => void = () => {};

const isError = ({ tone }: Toast) => tone === "danger";
const dismiss = (toast: Toast) => update((all) => all.filter((other) => other !== toast));

function show(toast: Toast): void {
  update((all) => [...all.filter((other) => other.message !== toast.message), toast]);
  if (!isError(toast)) setTimeout(() => dismiss(toast), NOTICE_MS);
}

export function notify(message: string): void {
  show({ tone: "good", message });
}

/** The workspace throws a plain `Error` with a sentence to show. Other kinds are the browser's. */
export function messageOf(error: unknown): string {
  if (typeof error === "string") return error;
  if (error instanceof Error && error.constructor === Error) return error.message;
  console.error(error);
  return "The browser could not finish that. Try again, or reload the page.";
}

export function notifyError(error: unknown): void {
  show({ tone: "danger", message: messageOf(error) });
}

/** When the user goes on to the next change, the last one's error has been seen. */
export function dismissErrors(): void {
  update((all) => (all.some(isError) ? all.filter((toast) => !isError(toast)) : all));
}

/** Notices float for a moment. Errors stay, so they get a strip of their own and cover nothing. */
export function Toasts() {
  const [toasts, setToasts] = useState<Toast[]>([]);
  update = setToasts;
  const banner = (toast: Toast) => (
    <Banner key={toast.message} tone={toast.tone} onDismiss={() => dismiss(toast)}>
      {toast.message}
    </Banner>
  );
  return (
    <div class="toasts" aria-live="polite">
      <div class="notices">{toasts.filter((toast) => !isError(toast)).map(banner)}</div>
      <div class="errors">{toasts.filter(isError).map(banner)}</div>
    </div>
  );
}
