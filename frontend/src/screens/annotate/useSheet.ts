import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { FieldNames } from "../../kit/FieldTag";
import { messageOf, notifyError } from "../../kit/toasts";
import { usePageSet } from "../../shell/scopes";
import * as api from "./api";
import { reconsidered } from "./edits";
import { filledEntries, inputFrom, notePlaces, type Sheet, sheetFrom } from "./sheet";

const TYPING_PAUSE_MS = 500;

export interface Trouble {
  message: string;
  /** What someone else saved meanwhile, if that is why. */
  theirs?: api.Annotation;
}

export type SheetState = ReturnType<typeof useSheet>;

/**
 * A page's sheet with its undo history. Each change is saved, one save at a time, over the revision
 * that was last seen. A save that fails leaves the sheet as it is.
 */
export function useSheet(kind: api.Kind, loaded: api.Annotation) {
  const fields = useRef<readonly string[]>([]);
  fields.current = useContext(FieldNames);
  const { reloadPageSet } = usePageSet();
  const [, setTurn] = useState(0);
  const render = () => setTurn((turn) => turn + 1);
  const [now] = useState(() => ({
    sheet: sheetFrom(loaded),
    stored: loaded,
    past: [] as Sheet[],
    future: [] as Sheet[],
    unsaved: false,
    trouble: null as Trouble | null,
    /** Runs while the user types. A run of typing is one step to undo. */
    timer: 0,
    queue: Promise.resolve(true),
    left: false,
  }));
  const { page } = loaded;

  async function write(sheet: Sheet): Promise<api.Annotation> {
    const { revision, state } = now.stored;
    const body = inputFrom(sheet, fields.current);
    // A cleared page is free to be offered again, unless it is owed to an editor.
    if (body.checked.length || kind === "opinion" || state === "returned") {
      const stored = await api.save(kind, page, { ...body, revision });
      notePlaces(filledEntries(sheet, fields.current), stored.places);
      return stored;
    }
    if (revision) await api.remove(page, revision);
    return { ...now.stored, revision: 0, state: null, author: null };
  }

  async function send(): Promise<boolean> {
    if (!now.unsaved) return true;
    if (now.trouble?.theirs) return false; // Until the user has chosen between the two.
    const { sheet, stored } = now;
    try {
      now.stored = await write(sheet);
      now.unsaved = sheet !== now.sheet;
      now.trouble = null;
      if (now.stored.state !== stored.state) reloadPageSet();
    } catch (error) {
      const latest = await api.load(kind, page).catch(() => stored);
      const theirs = latest.revision === stored.revision ? undefined : latest;
      now.trouble = { message: messageOf(error), theirs };
    }
    render();
    return !now.trouble;
  }

  /** Resolves to whether everything is saved. */
  function flush(): Promise<boolean> {
    clearTimeout(now.timer);
    now.timer = 0;
    now.queue = now.queue.then(send);
    return now.queue;
  }

  function show(sheet: Sheet) {
    now.sheet = sheet;
    render();
  }

  function commit(sheet: Sheet, { typing = false } = {}) {
    const says = (each: Sheet) => JSON.stringify(inputFrom(each, fields.current));
    const isNews = says(sheet) !== says(now.sheet) || !now.stored.revision;
    now.unsaved ||= isNews;
    show(sheet);
    if (!typing) return flush();
    clearTimeout(now.timer);
    now.timer = window.setTimeout(flush, TYPING_PAUSE_MS);
  }

  function change(edit: (sheet: Sheet) => Sheet, { typing = false, save = true } = {}) {
    const next = reconsidered(now.sheet, edit(now.sheet), fields.current);
    if (!(typing && now.timer)) now.past.push(now.sheet);
    now.future = [];
    if (save) commit(next, { typing });
    else show(next);
  }

  function travel(from: Sheet[], to: Sheet[]) {
    const sheet = from.pop();
    if (!sheet) return;
    to.push(now.sheet);
    commit(sheet);
  }

  /** Goes on from what the server has. The sheet as it was is one undo away. */
  function adopt(stored: api.Annotation) {
    now.past.push(now.sheet);
    Object.assign(now, { stored, unsaved: false, trouble: null });
    show(sheetFrom(stored));
    reloadPageSet();
  }

  useEffect(() => {
    const warn = (event: Event) => now.unsaved && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      now.left = true;
      flush().then((saved) => {
        if (!saved) notifyError(`Your last change was not saved. ${now.trouble?.message}`);
      });
    };
  }, []);

  return {
    /** Always the latest, also between two renders. */
    now: now as Readonly<Pick<typeof now, "sheet" | "stored" | "unsaved" | "trouble" | "left">>,
    canUndo: now.past.length > 0,
    canRedo: now.future.length > 0,
    change,
    flush,
    adopt,
    choose: (current: number) => now.sheet.entries[current] && show({ ...now.sheet, current }),
    undo: () => travel(now.past, now.future),
    redo: () => travel(now.future, now.past),
    overwrite(theirs: api.Annotation) {
      Object.assign(now, { stored: theirs, trouble: null });
      return flush();
    },
  };
}
