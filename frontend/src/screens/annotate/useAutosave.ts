import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf, notifyError } from "../../kit/toasts";

/** A pause in typing. */
const DELAY_MS = 500;

/** Saves the latest value after a pause, one save at a time, and at once on leaving the screen. */
export function useAutosave<Value>(save: (value: Value) => Promise<unknown>) {
  const [status, setStatus] = useState<{ saving?: boolean; error?: string }>({});
  const latestSave = useRef(save);
  latestSave.current = save;
  const work = useRef({
    unsaved: [] as Value[],
    timer: 0,
    queue: Promise.resolve(),
    left: false,
  }).current;

  async function send() {
    const batch = work.unsaved;
    try {
      for (const value of batch) await latestSave.current(value);
      if (work.unsaved !== batch) return;
      work.unsaved = [];
      setStatus({});
    } catch (error) {
      if (work.left) notifyError(`Your last change was not saved. ${messageOf(error)}`);
      setStatus({ error: messageOf(error) });
    }
  }

  function flush() {
    clearTimeout(work.timer);
    work.queue = work.queue.then(send);
    return work.queue;
  }

  function change(value: Value) {
    work.unsaved = [value];
    setStatus({ saving: true });
    clearTimeout(work.timer);
    work.timer = window.setTimeout(flush, DELAY_MS);
  }

  useEffect(() => {
    const warn = (event: Event) => work.unsaved.length && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      work.left = true;
      flush();
    };
  }, []);

  return { ...status, change, flush };
}
