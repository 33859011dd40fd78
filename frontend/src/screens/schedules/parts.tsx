/** Small pieces that the cards and dialogs of this screen share. */
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { day, timeOfDay } from "../../shell/dates";

export const moment = (time: string) => `${day(time)}, ${timeOfDay(time)}`;

interface InputProps {
  required?: boolean;
  placeholder?: string;
  label: string;
  value: string;
  hint?: ComponentChildren;
  onChange: (value: string) => void;
}

export function Input({ label, hint, onChange, ...rest }: InputProps) {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{label}</label>
      <input
        id={id}
        {...rest}
        autocomplete="off"
        aria-describedby={hint ? `${id}-hint` : undefined}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {hint && (
        <p id={`${id}-hint`} class="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

interface ChecksProps<Value> {
  label: string;
  options: [value: Value, caption: string][];
  chosen: Value[];
  onChange: (chosen: Value[]) => void;
}

export function Checks<Value>({ label, options, chosen, onChange }: ChecksProps<Value>) {
  const toggle = (value: Value) =>
    onChange(chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value]);
  return (
    <fieldset class="delivery-checks">
      <legend>{label}</legend>
      {options.map(([value, caption]) => (
        <label key={value} class="row">
          <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
          {caption}
        </label>
      ))}
    </fieldset>
  );
}

interface QuietProps {
  caption: string;
  /** What it acts on, since each row of a table has a button of this caption. */
  subject: string;
  onClick: () => unknown;
}

export function Quiet({ caption, subject, onClick }: QuietProps) {
  return (
    <button
      type="button"
      class="button quiet"
      aria-label={`${caption}: ${subject}`}
      onClick={onClick}
    >
      {caption}
    </button>
  );
}
