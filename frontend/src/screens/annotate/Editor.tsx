import { useContext, useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { Empty } from "../../kit/Empty";
import { colourOf, FieldNames } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { IconButton } from "../../kit/Icon";
import { notifyError } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { type KeyHelp, useKeyHelp } from "../../kit/useShortcut";
import type { Mark, PagePick, Span } from "../../page-view";
import { useCan } from "../../shell/access";
import { usePageSet } from "../../shell/scopes";
import { type Annotation, getSuggestion, type Kind, type Work } from "./api";
import { addEntry, confirm, entryAt, preFill, withoutRecords } from "./edits";
import { KeyButton } from "./KeyButton";
import { useKeys } from "./keys";
import { OfferSettings, type Offers } from "./Offers";
import { Palette } from "./Palette";
import { Records } from "./Records";
import { Notices, SaveState } from "./Standing";
import { BLANK, filledEntries, isChecked, placeOf, type Sheet, valuesOf } from "./sheet";
import { useSheet } from "./useSheet";
import { Verdict } from "./Verdict";

const UNDO = "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H6";
const REDO = "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H10";
const EDITING: KeyHelp = [
  ["r", "Start a record"],
  ["x", "The page has no records"],
  ["p", "Pre-fill from the extractor"],
  ["c", "Confirm, and go to the next page offered"],
  ["Ctrl+Z", "Undo; with Shift, redo"],
];
const MOVING: KeyHelp = [
  ["j k", "Next or previous record"],
  ["n", "Go to the next page offered"],
];

/** What the editor and the page beside it tell each other. */
export interface PageLink {
  pick: PagePick | null;
  onPick: (pick: PagePick | null) => void;
  onMarks: (marks: Mark[], stressed: Mark[]) => void;
  onShow: (span: Span) => void;
}

interface Props extends PageLink {
  kind: Kind;
  annotation: Annotation;
  work: Work;
  offers: Offers;
}

/** A mark's id is its record's index. */
function marksOf({ entries }: Sheet, fields: readonly string[]): Mark[] {
  return entries.flatMap((entry, index) =>
    fields.flatMap((field) => {
      const look = { id: String(index), colour: colourOf(fields, field), label: field };
      const places = valuesOf(entry, field).flatMap((value) => placeOf(value) ?? []);
      return places.map((place) => ({ ...place, ...look }));
    }),
  );
}

export function Editor({ kind, annotation, work, offers, pick, onPick, onMarks, onShow }: Props) {
  const fields = useContext(FieldNames);
  const { pageSet } = usePageSet();
  const [canAnnotate, canReview] = [useCan("annotate"), useCan("review")];
  const state = useSheet(kind, annotation);
  const { sheet, stored } = state.now;

  const marks = useMemo(() => marksOf(sheet, fields), [sheet.entries, stored, fields]);
  const marksIn = (index: number) => marks.filter(({ id }) => id === String(index));
  useLayoutEffect(() => {
    onMarks(marks, sheet.entries.length > 1 ? marksIn(sheet.current) : []);
  }, [marks, sheet.current]);
  useLayoutEffect(() => {
    if (pick) state.choose(entryAt(state.now.sheet, pick));
  }, [pick?.rect]);

  function choose(index: number) {
    state.choose(index);
    // A value that all records share stands before any record's own.
    const last = marksIn(index).toSorted((a, b) => b.start - a.start)[0];
    if (last && !pick) onShow(last);
  }

  const [fill, filling] = useAction(async (save: boolean) => {
    const suggestion = await getSuggestion(annotation.page);
    if (!state.now.left) state.change((now) => preFill(now, fields, suggestion), { save });
  });
  useEffect(() => {
    const isFresh = canAnnotate && !annotation.revision;
    if (offers.preFills && pageSet.has_draft && isFresh) fill(false);
  }, []);

  const [moveOn, moving] = useAction(async () => {
    if (await state.flush()) await offers.next();
  });
  function confirmAndMoveOn() {
    if (moving || filling) return;
    if (!fields.some((field) => isChecked(state.now.sheet, field))) {
      return notifyError("There is nothing to confirm. Give a value, or say what is absent.");
    }
    state.change(confirm);
    moveOn();
  }

  const edits = {
    r: () => state.change(addEntry),
    x: () => state.change(() => withoutRecords(fields)),
    p: () => fill(true),
    c: confirmAndMoveOn,
    "Ctrl+Z": state.undo,
    "Ctrl+Shift+Z": state.redo,
  };
  useKeyHelp([...(canAnnotate ? EDITING : []), ...MOVING]);
  useKeys({
    ...(canAnnotate ? edits : {}),
    j: () => choose(state.now.sheet.current + 1),
    k: () => choose(state.now.sheet.current - 1),
    n: moveOn,
  });

  const records = filledEntries(sheet, fields).length;
  const open = fields.filter((field) => !isChecked(sheet, field));
  const isBlank = open.length === fields.length;
  const isTrue = stored.state === "confirmed" || stored.state === "approved";
  return (
    <>
      {canAnnotate && <Palette state={state} pick={pick} onPick={onPick} />}
      <div class="bar">
        <h2>{records ? count(records, "record") : "Records"}</h2>
        <SaveState state={state} />
        {canAnnotate && (
          <span class="row push tools">
            {pageSet.has_draft && (
              <KeyButton shortcut="p" look="quiet" disabled={filling} onClick={edits.p}>
                Pre-fill
              </KeyButton>
            )}
            <KeyButton shortcut="r" look="quiet" onClick={edits.r}>
              New record
            </KeyButton>
            <IconButton icon={UNDO} label="Undo" disabled={!state.canUndo} onClick={state.undo} />
            <IconButton icon={REDO} label="Redo" disabled={!state.canRedo} onClick={state.redo} />
            <IconButton
              icon="trash"
              label="Clear the page"
              disabled={isBlank}
              onClick={() => state.change(() => BLANK)}
            />
          </span>
        )}
      </div>
      <Notices state={state} kind={kind} work={work} />
      <div class="scroll annotation">
        {records || open.length || sheet.entries.length > 1 ? (
          <Records state={state} readOnly={!canAnnotate} onShow={onShow} onChoose={choose} />
        ) : (
          <Empty icon="check" title="This page has no records">
            Anything that the extractor finds here counts as a mistake.
          </Empty>
        )}
        {canAnnotate && isBlank && (
          <div>
            <KeyButton shortcut="x" onClick={edits.x}>
              This page has no records
            </KeyButton>
          </div>
        )}
        {records > 1 && !sheet.confirmed && (
          <p class="hint">Confirm only when every record of the page is here.</p>
        )}
        {!isBlank && open.length > 0 && (
          <p class="hint">Not checked, and so not scored on this page: {open.join(", ")}.</p>
        )}
      </div>
      <div class="annotation-foot">
        {canReview && kind === "annotation" && isTrue && (
          <Verdict state={state} onGiven={() => offers.order === "confirmed" && moveOn()} />
        )}
        {canAnnotate && (
          <div class="bar">
            <OfferSettings offers={offers} />
            <span class="row push">
              <KeyButton shortcut="n" onClick={moveOn}>
                {sheet.confirmed ? "Next" : "Skip"}
              </KeyButton>
              {!sheet.confirmed && (
                <KeyButton shortcut="c" look="primary" onClick={edits.c}>
                  Confirm
                </KeyButton>
              )}
            </span>
          </div>
        )}
      </div>
    </>
  );
}
