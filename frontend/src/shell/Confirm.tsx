import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../kit/Dialog";

interface Props {
  /** The caption of both buttons: "Remove". */
  action: string;
  /** What it is done to, which completes the question. */
  subject: string;
  onConfirm: () => Promise<unknown>;
  /** What follows from it. */
  children: ComponentChildren;
}

/** A button that asks first. */
export function Confirm({ action, subject, onConfirm, children }: Props) {
  const [asking, setAsking] = useState(false);
  const deed = `${action} ${subject}`;
  return (
    <>
      <button type="button" class="button quiet" aria-label={deed} onClick={() => setAsking(true)}>
        {action}
      </button>
      {asking && (
        <Dialog
          danger
          title={`${deed}?`}
          action={action}
          onSubmit={onConfirm}
          onClose={() => setAsking(false)}
        >
          <p>{children}</p>
        </Dialog>
      )}
    </>
  );
}
