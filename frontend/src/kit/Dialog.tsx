import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Banner } from "./Banner";
import { messageOf } from "./toasts";
import { useAction } from "./useAction";

interface Props {
  title: string;
  action: string;
  disabled?: boolean;
  danger?: boolean;
  /** The dialog closes when this succeeds, and shows its error when it fails. Without it, the
   * dialog only tells, and has nothing to cancel. */
  onSubmit?: () => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, action, danger, disabled, onSubmit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [error, setError] = useState("");
  const close = () => dialog.current?.close();
  const [submit, busy] = useAction(
    () => Promise.resolve(onSubmit?.()).then(close),
    (failure) => setError(messageOf(failure)),
  );
  useLayoutEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={titleId} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy) submit();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        {error && <Banner tone="danger">{error}</Banner>}
        <div class="row">
          <span class="push" />
          {onSubmit && (
            <button type="button" class="button" onClick={close}>
              Cancel
            </button>
          )}
          <button
            type="submit"
            class={danger ? "button danger" : "button primary"}
            disabled={busy || disabled}
          >
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}

interface NameDialogProps extends Pick<Props, "title" | "action" | "onClose"> {
  initial?: string;
  hint?: string;
  onSubmit: (name: string) => Promise<unknown>;
  children?: ComponentChildren;
}

export function NameDialog({ initial = "", hint, onSubmit, children, ...rest }: NameDialogProps) {
  const [name, setName] = useState(initial);
  return (
    <Dialog {...rest} onSubmit={() => onSubmit(name.trim())}>
      <label class="control">
        <span class="control-name">Name</span>
        <input required value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      {hint && <p class="hint">{hint}</p>}
      {children}
    </Dialog>
  );
}
