import { useLayoutEffect, useRef } from "preact/hooks";
import { nameOf } from "../../kit/useShortcut";

/** The digits, and then the letters that no command has. */
const FIELD_KEYS = "1234567890qwetyisdfghlmvb";

export const keyOf = (position: number): string | undefined => FIELD_KEYS[position];

/** Runs the action of a key, such as "c" or "Ctrl+Z", outside text boxes and dialogs. */
export function useKeys(actions: Record<string, (() => unknown) | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;

  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const typed = (event.target as Element).closest(
        "input:not([type=checkbox]), textarea, select, dialog",
      );
      const name = nameOf(event);
      const action = latest.current[name.length === 1 ? name.toLowerCase() : name];
      if (typed || !action) return;
      event.preventDefault();
      // A key that is held down must not confirm pages that nobody has seen.
      if (!event.repeat) action();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}
