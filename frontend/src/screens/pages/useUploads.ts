/** The uploads of a project or a page set: those sent from here, and those found under way. */
import { useEffect, useState } from "preact/hooks";
import { messageOf, notifyError } from "../../kit/toasts";
import { uploads as api, type Upload } from "./api";
import type { PathFile } from "./dropped";
import { partsOf } from "./parts";

const POLL_MS = 500;
const NAME_LENGTH = 100;

export interface Entry {
  upload: Upload;
  /** The share of the bytes that this tab has sent, while it is sending. */
  sent?: number;
  /** Why sending stopped, and how to go on from there. */
  stalled?: { error: string; resume: () => void };
}

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));
const hasEnded = ({ state }: Upload) => ["done", "failed", "cancelled"].includes(state);

/** Sends the parts, and goes on even if the user turns to another screen of the workspace. */
async function transfer(upload: Upload, files: PathFile[], show: (entry: Entry) => void) {
  const parts = partsOf(files);
  const total = parts.reduce((sum, part) => sum + part.size, 0) || 1;

  /** Whether the step was done. It was not if the upload has ended meanwhile. */
  async function persist(step: () => Promise<unknown>): Promise<boolean> {
    for (;;) {
      try {
        await step();
        return true;
      } catch (failure) {
        const now = await api.get(upload.id).catch(() => upload);
        if (now.state !== "receiving") {
          show({ upload: now });
          return false;
        }
        const error = messageOf(failure);
        await new Promise<void>((resume) => show({ upload, stalled: { error, resume } }));
      }
    }
  }

  let done = 0;
  for (const [number, part] of parts.entries()) {
    const progress = (share: number) => show({ upload, sent: (done + share * part.size) / total });
    if (!(await persist(() => api.send(upload.id, number, part, progress)))) return;
    done += part.size;
  }
  show({ upload, sent: 1 });
  await persist(async () => show({ upload: await api.finish(upload.id, parts.length) }));
}

export function useUploads(
  project: number,
  pageSet: number | undefined,
  onAdded: (upload: Upload) => void,
) {
  const [entries, setEntries] = useState<Entry[]>([]);

  function show(entry: Entry) {
    setEntries((all) => {
      const old = all.find(({ upload }) => upload.id === entry.upload.id);
      if (!old) return [entry, ...all];
      // A part's progress may still come in after the upload was cancelled.
      return hasEnded(old.upload) ? all : all.map((each) => (each === old ? entry : each));
    });
    if (entry.upload.state === "done") onAdded(entry.upload);
  }

  useEffect(() => {
    const showAll = (found: Upload[]) => {
      for (const upload of found.toReversed()) show({ upload });
    };
    api.underWay(project, pageSet).then(showAll, notifyError);
  }, []);

  const watched = entries
    .filter(({ sent, stalled }) => sent === undefined && !stalled)
    .filter(({ upload }) => upload.state === "receiving" || upload.state === "unpacking")
    .map(({ upload }) => upload.id);
  useEffect(() => {
    let watching = watched.length > 0;
    (async () => {
      while (watching) {
        await pause(POLL_MS);
        // While the server does not answer, the next round asks again.
        for (const answer of await Promise.allSettled(watched.map(api.get))) {
          if (watching && answer.status === "fulfilled") show({ upload: answer.value });
        }
      }
    })();
    return () => {
      watching = false;
    };
  }, [watched.join()]);

  async function send(files: PathFile[]) {
    if (!files.length) throw new Error("There are no files in that.");
    const upload = await api.start(
      project,
      pageSet,
      files[0]?.folder?.trim().slice(0, NAME_LENGTH) || undefined,
    );
    setEntries((all) => all.filter((each) => !hasEnded(each.upload)));
    show({ upload, sent: 0 });
    const sending = new AbortController();
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal: sending.signal });
    await transfer(upload, files, show).finally(() => sending.abort());
  }

  async function cancel({ upload, stalled }: Entry) {
    show({ upload: await api.cancel(upload.id) });
    stalled?.resume(); // It finds the upload ended, and stops.
  }

  const dismiss = (entry: Entry) => setEntries((all) => all.filter((each) => each !== entry));
  return { entries, send, show, cancel, dismiss };
}
