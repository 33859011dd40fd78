import { useEffect, useRef } from "preact/hooks";

/** Runs `action` when `key` is pressed on its own, outside text boxes and dialogs. */
export function useShortcut(key: string, action: () => void): void {
  const latest = useRef(action);
  latest.current = action;

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== key || event.metaKey || (event.ctrlKey && !event.altKey)) return;
      if ((event.target as Element).closest("input, textarea, select, dialog")) return;
      event.preventDefault();
      latest.current();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [key]);
}
