import type { ComponentChildren } from "preact";

interface Props {
  shortcut: string;
  look?: "primary" | "quiet";
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
  children: ComponentChildren;
}

/** A button that shows the key that does the same. */
export function KeyButton({ shortcut, look, pressed, children, ...rest }: Props) {
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      aria-keyshortcuts={shortcut}
      aria-pressed={pressed}
      {...rest}
    >
      {children}
      <Key name={shortcut} />
    </button>
  );
}

/** It is no part of its button's name. */
export function Key({ name }: { name?: string }) {
  return name ? (
    <span aria-hidden="true">
      <kbd>{name}</kbd>
    </span>
  ) : null;
}
