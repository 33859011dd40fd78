import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf, notifyError } from "../kit/toasts";
import { isGone, isPassing } from "./failures";

const RETRY_MS = 5000;

export interface Resource<Data> {
  /** The latest answer. It stays while a newer one loads, so that screens do not flicker. */
  data?: Data;
  error?: string;
  /** Whether the error is one that loading again cannot mend. */
  isGone?: boolean;
  reload: () => Promise<void>;
  /** Takes the answer to a write as the new data. */
  set: (data: Data) => void;
}

/**
 * Loads data, and again whenever `inputs` change. An answer that was overtaken is dropped.
 * If the server fails to reload what is on screen, that stays, with any edit that is open in it.
 */
export function useResource<Data>(load: () => Promise<Data>, inputs: unknown[]): Resource<Data> {
  const [state, setState] = useState<Omit<Resource<Data>, "reload" | "set">>({});
  const latest = useRef({ load, state });
  latest.current = { load, state };
  const turn = useRef(0);

  const ask = useCallback(async (keepsData: boolean) => {
    const mine = ++turn.current;
    try {
      const data = await latest.current.load();
      if (mine === turn.current) setState({ data });
    } catch (error) {
      if (mine !== turn.current) return;
      if (keepsData && latest.current.state.data !== undefined && isPassing(error)) {
        notifyError(error);
        setTimeout(() => mine === turn.current && ask(true), RETRY_MS);
      } else setState({ error: messageOf(error), isGone: isGone(error) });
    }
  }, []);
  const reload = useCallback(() => ask(true), []);

  const set = useCallback((data: Data) => {
    turn.current++;
    setState({ data });
  }, []);

  // Without waiting for the next frame.
  useLayoutEffect(() => {
    ask(false);
    return () => void turn.current++;
  }, inputs);

  return { ...state, reload, set };
}
