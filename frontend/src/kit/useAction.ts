import { useState } from "preact/hooks";
import { notifyError } from "./toasts";

/** Wraps work that a user starts: says whether it is under way, and shows its error. */
export function useAction<Args extends unknown[]>(
  work: (...args: Args) => Promise<unknown>,
  onError: (error: unknown) => void = notifyError,
): [run: (...args: Args) => Promise<void>, busy: boolean] {
  const [running, setRunning] = useState(0);

  async function run(...args: Args) {
    setRunning((count) => count + 1);
    try {
      await work(...args);
    } catch (error) {
      onError(error);
    } finally {
      setRunning((count) => count - 1);
    }
  }

  return [run, running > 0];
}
