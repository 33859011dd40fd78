import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../kit/toasts";

export interface Resource<Data> {
  /** The latest answer. It stays while a newer one loads, so that screens do not flicker. */
  data?: Data;
  error?: string;
  reload: () => Promise<void>;
  /** Takes the answer to a write as the new data. */
  set: (data: Data) => void;
}

/** Loads data, and again whenever `inputs` change. An answer that was overtaken is dropped. */
export function useResource<Data>(load: () => Promise<Data>, inputs: unknown[]): Resource<Data> {
  const [state, setState] = useState<{ data?: Data; error?: string }>({});
  const latestLoad = useRef(load);
  latestLoad.current = load;
  const turn = useRef(0);

  const reload = useCallback(async () => {
    const mine = ++turn.current;
    const next = await latestLoad.current().then(
      (data) => ({ data }),
      (error) => ({ error: messageOf(error) }),
    );
    if (mine === turn.current) setState(next);
  }, []);

  const set = useCallback((data: Data) => {
    turn.current++;
    setState({ data });
  }, []);

  // Without waiting for the next frame.
  useLayoutEffect(() => {
    reload();
  }, inputs);

  return { ...state, reload, set };
}
