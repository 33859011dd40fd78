import { useEffect, useState } from "preact/hooks";
import { Banner, type Tone } from "./Banner";

/** Long enough to read a sentence. An error stays until it is dismissed. */
const NOTICE_MS = 5000;

interface Toast {
  tone: Tone;
  message: string;
}

let show: (toast: Toast) => void = () => {};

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

export function Toasts() {
  const [toasts, setToasts] = useState<Toast[]>([]);
  const dismiss = (toast: Toast) => setToasts((all) => all.filter((other) => other !== toast));

  useEffect(() => {
    show = (toast) => {
      setToasts((all) => [...all.filter((other) => other.message !== toast.message), toast]);
      if (toast.tone !== "danger") setTimeout(() => dismiss(toast), NOTICE_MS);
    };
  }, []);

  return (
    <div class="toasts" aria-live="polite">
      {toasts.map((toast) => (
        <Banner key={toast.message} tone={toast.tone} onDismiss={() => dismiss(toast)}>
          {toast.message}
        </Banner>
      ))}
    </div>
  );
}
