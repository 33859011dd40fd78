import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isGone } from "../../api/failures";
import { messageOf, notifyError } from "../../kit/toasts";
import { usePageSet, useProject } from "../../shell/scopes";
import * as api from "./api";
import { reconsidered } from "./edits";
import { fieldsOf, useFields } from "./fields";
import { filledEntries, inputFrom, notePlaces, type Sheet, sheetFrom } from "./sheet";

const TYPING_PAUSE_MS = 500;
const RETRY_MS = 3000;
/** The server keeps as many edits apart, and joins those before them. */
const MOVES_KEPT = 50;

export interface Trouble {
  message: string;
  /** What someone else saved meanwhile, if that is why. */
  theirs?: api.Annotation;
  /** The page was deleted or the user removed, so no save will succeed. */
  isGone: boolean;
}

/** One action of the user's. It is kept here so that its undo shows at once. */
interface Move {
  before: Sheet;
  after: Sheet;
  /** Whether it is a step of the server's history. Starting an empty record, say, is none. */
  isStep: boolean;
}

/** What the server has yet to be told: a move, its undo or redo, or that of an earlier visit's. */
type Task = { move: Move; way?: api.Way } | { move?: undefined; way: api.Way };

export type SheetState = ReturnType<typeof useSheet>;

const says = (sheet: Sheet) => JSON.stringify(inputFrom(sheet));

const sittingOn = (loaded: api.Annotation) => ({
  sheet: sheetFrom(loaded),
  stored: loaded,
  /** The sheet that `stored` stands for. */
  said: says(sheetFrom(loaded)),
  moves: { undo: [] as Move[], redo: [] as Move[] },
  outbox: [] as Task[],
  trouble: null as Trouble | null,
  /** Runs while the user types. A run of typing is one move. */
  typing: 0,
  retry: 0,
  queue: Promise.resolve(true),
  left: false,
});

/** The open page's, and those of pages that were left before all was saved, until the user is back. */
const sittings = new Map<string, ReturnType<typeof sittingOn>>();

addEventListener("beforeunload", (event) => {
  if ([...sittings.values()].some(({ outbox }) => outbox.length)) event.preventDefault();
});

/**
 * A page's sheet. Each change is saved, one at a time, over the revision that was last seen, and a
 * save that fails waits with all that follow it. Undo is the server's, so it restores the state,
 * the author and the approval as well as the records.
 */
export function useSheet(kind: api.Kind, loaded: api.Annotation) {
  const latest = { ...useProject(), ...useFields() };
  const project = useRef(latest);
  project.current = latest;
  const { reloadPageSet } = usePageSet();
  const [, setTurn] = useState(0);
  const render = () => setTurn((turn) => turn + 1);
  const key = `${kind} ${loaded.page}`;
  const [now] = useState(() => {
    const earlier = sittings.get(key);
    return earlier?.outbox.length ? earlier : sittingOn(loaded);
  });
  const { page } = loaded;

  function take(stored: api.Annotation) {
    if (stored.state !== now.stored.state) reloadPageSet();
    now.stored = stored;
    const { fields, setFields } = project.current;
    const isNews = JSON.stringify(fields) !== JSON.stringify(stored.project_fields);
    if (isNews && !now.left) setFields(stored.project_fields);
  }

  /** From now on, undoing these moves saves the earlier sheet as a new edit. */
  function forgetSteps() {
    const waiting = now.outbox.flatMap(({ move }) => move ?? []);
    for (const move of [...now.moves.undo, ...now.moves.redo, ...waiting]) move.isStep = false;
  }

  async function write(sheet: Sheet): Promise<api.Annotation> {
    const { revision, state } = now.stored;
    const body = inputFrom(sheet);
    // A cleared page is free to be offered again, unless it is owed to an editor.
    if (body.checked.length || kind === "opinion" || state === "returned") {
      const stored = await api.save(kind, page, { ...body, revision });
      notePlaces(filledEntries(sheet, fieldsOf(stored.project_fields).keys), stored.places);
      return stored;
    }
    if (!revision) return now.stored;
    await api.remove(page, revision);
    // Someone may have begun the page anew already. The next save is then to be refused.
    const after = await api.load(kind, page);
    return after.revision ? { ...now.stored, revision: 0, state: null } : after;
  }

  const sheetOf = ({ move, way }: Task) => (way === "undo" ? move?.before : move?.after);

  async function perform(task: Task) {
    const [{ move, way }, sheet, { revision }] = [task, sheetOf(task), now.stored];
    if (way && (move ? move.isStep : now.stored[way])) {
      take(await api.travel(kind, page, way, revision));
      if (!move) arrive(way);
    } else if (move && sheet && says(sheet) !== now.said) {
      take(await write(sheet));
      if (way) forgetSteps();
      else move.isStep = now.stored.revision !== revision;
    }
    if (sheet) now.said = says(sheet);
  }

  /** Shows what the undo or redo of an earlier visit's step gave, unless the user has gone on. */
  function arrive(way: api.Way) {
    const sheet = sheetFrom(now.stored);
    now.said = says(sheet);
    if (now.outbox.some(({ move }) => move)) return forgetSteps();
    if (way === "undo") now.moves.redo.push({ before: sheet, after: now.sheet, isStep: true });
    else now.moves.undo.push({ before: now.sheet, after: sheet, isStep: true });
    now.sheet = sheet;
  }

  /** Finds out why a task failed. It may have been done, with only its answer lost. */
  async function examine(task: Task, error: unknown) {
    const stored = await api.load(kind, page).catch(() => undefined);
    const theirs = stored?.revision === now.stored.revision ? undefined : stored;
    const sheet = sheetOf(task);
    const isTravel = task.way && task.move?.isStep !== false;
    if (stored && isTravel && now.outbox.every(({ way }) => way)) {
      notifyError(error); // Nothing that the user wrote is waiting.
      refresh(stored);
    } else if (theirs && sheet && says(sheetFrom(theirs)) === says(sheet)) {
      take(theirs);
      forgetSteps();
      Object.assign(now, { said: says(sheet), outbox: now.outbox.slice(1), trouble: null });
    } else {
      now.trouble = { message: messageOf(error), theirs, isGone: isGone(error) };
      clearTimeout(now.retry);
      if (!theirs && !isGone(error)) now.retry = window.setTimeout(flush, RETRY_MS);
    }
  }

  async function send(): Promise<boolean> {
    if (now.trouble?.theirs) return false; // Until the user has chosen between the two.
    for (let task = now.outbox[0]; task; task = now.outbox[0]) {
      if (now.typing && now.outbox.length === 1) break;
      try {
        await perform(task);
        if (now.outbox[0] === task) now.outbox.shift();
        now.trouble = null;
      } catch (error) {
        await examine(task, error);
      }
      render();
      if (now.trouble) return false;
    }
    return true;
  }

  /** Resolves to whether everything is saved. */
  function flush(): Promise<boolean> {
    clearTimeout(now.typing);
    clearTimeout(now.retry);
    now.typing = 0;
    now.queue = now.queue.then(send);
    return now.queue;
  }

  function show(sheet: Sheet) {
    now.sheet = sheet;
    render();
  }

  function remember(after: Sheet, isStep: boolean): Move {
    const move = { before: now.sheet, after, isStep };
    now.moves = { undo: [...now.moves.undo, move].slice(-MOVES_KEPT), redo: [] };
    return move;
  }

  function change(edit: (sheet: Sheet) => Sheet, { typing = false, save = true } = {}) {
    const next = reconsidered(now.sheet, edit(now.sheet), project.current.keys);
    const typed = typing && now.typing ? now.outbox.at(-1)?.move : undefined;
    if (typed) typed.after = next;
    else {
      const move = remember(next, false);
      if (save) now.outbox.push({ move });
    }
    show(next);
    if (!typing) return void flush();
    clearTimeout(now.typing);
    now.typing = window.setTimeout(flush, TYPING_PAUSE_MS);
  }

  function travel(way: api.Way) {
    const move = now.moves[way].pop();
    if (move) {
      now.moves[way === "undo" ? "redo" : "undo"].push(move);
      now.outbox.push({ move, way });
      show(way === "undo" ? move.before : move.after);
    } else if (!now.trouble) now.outbox.push({ way });
    flush();
  }

  /** Goes on from what the server has. The sheet as it was is one undo away. */
  function adopt(stored: api.Annotation, { isOwnStep = false } = {}) {
    const isStep = isOwnStep && now.outbox.length === 0;
    if (!isStep) forgetSteps();
    const { after } = remember(sheetFrom(stored), isStep);
    take(stored);
    Object.assign(now, { said: says(after), outbox: [], trouble: null });
    show(after);
  }

  /** Starts afresh from what the server has, for when nothing of the user's is left to save. */
  function refresh(stored: api.Annotation) {
    adopt(stored);
    now.moves.undo = [];
  }

  useLayoutEffect(() => {
    sittings.set(key, now);
    now.left = false;
    take(now.stored);
    if (now.outbox.length) flush().then(render);
    return () => {
      now.left = true;
      flush().then((saved) => {
        if (!now.left) return;
        if (!saved && now.trouble?.isGone) {
          notifyError(`${now.trouble.message} Your changes are not saved.`);
          sittings.delete(key);
        } else if (!saved)
          notifyError(`${now.trouble?.message} Your change waits on the page you left.`);
        else if (sittings.get(key) === now) sittings.delete(key);
      });
    };
  }, []);

  const can = (way: api.Way) =>
    now.moves[way].length > 0 || (now.outbox.length === 0 && now.stored[way] !== null);
  return {
    /** Always the latest, also between two renders. */
    now: now as Readonly<Pick<typeof now, "sheet" | "stored" | "trouble" | "left">>,
    isSaving: now.outbox.length > 0,
    canUndo: can("undo"),
    canRedo: can("redo"),
    change,
    flush,
    adopt,
    refresh,
    choose: (current: number) => now.sheet.entries[current] && show({ ...now.sheet, current }),
    undo: () => travel("undo"),
    redo: () => travel("redo"),
    /** Saves the sheet over someone else's as one step, whose undo brings theirs back. */
    overwrite(theirs: api.Annotation) {
      const mine = now.sheet;
      refresh(theirs);
      now.outbox.push({ move: remember(mine, false) });
      show(mine);
      return flush();
    },
  };
}
