import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

/** Keys, as a person reads them, and what they do. */
export type KeyHelp = readonly (readonly [keys: string, meaning: string])[];

const listed = new Set<{ current: KeyHelp }>();

/** What the components on screen say about their keys. */
export const keyHelp = (): KeyHelp => [...listed].flatMap((each) => each.current);

/** Lists keys under `?` while the component is on screen. */
export function useKeyHelp(help: KeyHelp): void {
  const latest = useRef(help);
  latest.current = help;
  useEffect(() => {
    listed.add(latest);
    return () => listed.delete(latest);
  }, []);
}

export function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // Windows reports AltGr as Ctrl with Alt.
  if (!metaKey && !(ctrlKey && !altKey)) return key;
  return `Ctrl+${shiftKey ? "Shift+" : ""}${key.toUpperCase()}`;
}

/** For a key that only moves about. Any other acts once, however long it is held down. */
export const REPEATS = { repeats: true };

/**
 * Runs `action` when `key`, such as "]" or "Ctrl+Z", is pressed outside dialogs and text boxes.
 * An empty box lets Ctrl's keys through. Cmd counts as Ctrl.
 */
export function useShortcut(
  key: string,
  action: () => void,
  meaning?: string,
  { repeats = false } = {},
): void {
  const latest = useRef(action);
  latest.current = action;
  useKeyHelp(meaning ? [[key, meaning]] : []);

  // Before painting, so that a key works as soon as its control shows.
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const target = event.target as HTMLInputElement;
      if (nameOf(event) !== key || target.closest("dialog")) return;
      const isTyping = target.matches("input, textarea, select");
      if (isTyping && ((target.value && !target.matches("select")) || !key.startsWith("Ctrl+")))
        return;
      event.preventDefault();
      if (repeats || !event.repeat) latest.current();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [key]);
}
