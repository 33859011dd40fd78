import { useLayoutEffect, useRef } from "preact/hooks";
import { Banner } from "../kit/Banner";
import { notify } from "../kit/toasts";
import { useAction } from "../kit/useAction";

interface Props {
  label: string;
  value: string;
  /** What to do with it. */
  advice: string;
  onDismiss: () => void;
}

/** A link or a token that the server gives once. */
export function Secret({ label, value, advice, onDismiss }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [value]);
  const [copy] = useAction(async () => {
    input.current?.select();
    // Browsers give the clipboard only to HTTPS and loopback.
    if (!isSecureContext) throw new Error("It is selected: copy it with your keyboard.");
    await navigator.clipboard.writeText(value);
    notify("Copied");
  });
  return (
    <Banner tone="good" onDismiss={onDismiss}>
      <div class="control">
        <strong>{label}</strong>
        <div class="row">
          <input ref={input} class="fill" readOnly aria-label={label} value={value} />
          <button type="button" class="button" onClick={copy}>
            Copy
          </button>
        </div>
        <span>Copy it now: it is shown only once. {advice}</span>
      </div>
    </Banner>
  );
}
