import { useLayoutEffect, useRef } from "preact/hooks";
import { Banner } from "../kit/Banner";
import { copyFrom } from "../kit/copy";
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
  const [copy] = useAction(() => copyFrom(value, () => input.current?.select()));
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
