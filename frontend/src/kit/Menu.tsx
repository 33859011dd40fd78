import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  look?: "primary" | "quiet";
  /** Links and buttons. Choosing one closes the menu. */
  children: ComponentChildren;
}

export function Menu({ icon, label, look, children }: Props) {
  const [open, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);

  useLayoutEffect(() => {
    if (!open) return;
    const listening = new AbortController();
    const { signal } = listening;
    const close = () => setOpen(false);
    const onClick = (event: Event) => {
      if (!opener.current?.contains(event.target as Node)) close();
    };
    const onFocus = (event: Event) => {
      if (!opener.current?.parentElement?.contains(event.target as Node)) close();
    };
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      close();
      opener.current?.focus();
    };
    addEventListener("click", onClick, { signal });
    addEventListener("focusin", onFocus, { signal });
    addEventListener("keydown", onKey, { signal });
    // A click inside the page's frame reaches this window only as a loss of focus.
    addEventListener("blur", close, { signal });
    return () => listening.abort();
  }, [open]);

  return (
    <div class="menu">
      <button
        ref={opener}
        type="button"
        class={`button ${look ?? ""}`}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Icon name={icon} />
        {label}
        <Icon name="down" size={12} />
      </button>
      <div class="menu-items" hidden={!open}>
        {children}
      </div>
    </div>
  );
}
