import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { Empty } from "../../kit/Empty";
import { count } from "../../kit/format";
import { IconButton } from "../../kit/Icon";
import { messageOf } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { type KeyHelp, useKeyHelp } from "../../kit/useShortcut";
import { useCan } from "../../shell/access";
import { usePageSet } from "../../shell/scopes";
import { type Annotation, getSuggestion, type Kind, type Work } from "./api";
import { addEntry, confirm, entryAt, preFill, withoutRecords } from "./edits";
import { useFields } from "./fields";
import { KeyButton } from "./KeyButton";
import { useKeys } from "./keys";
import { marksIn, marksOf, middleOf, type PageLink } from "./marks";
import { OfferSettings, type Offers } from "./Offers";
import { Palette } from "./Palette";
import { Records } from "./Records";
import { Byline, Notices, SaveState } from "./Standing";
import { BLANK, filledEntries, isChecked, type Sheet } from "./sheet";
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

interface Props extends PageLink {
  kind: Kind;
  annotation: Annotation;
  work: Work;
  offers: Offers;
  /** Turns from the annotation to the user's own second opinion, or back. */
  onTurn: (kind: Kind) => void;
  onStored: (revision: number) => void;
}

export function Editor(props: Props) {
  const { kind, annotation, work, offers, pick, onPick, onMarks, onShow, onTurn } = props;
  const named = useFields();
  const fields = named.keys;
  const { pageSet } = usePageSet();
  const [canAnnotate, canReview] = [useCan("annotate"), useCan("review")];
  const state = useSheet(kind, annotation);
  const { sheet, stored } = state.now;
  useEffect(() => props.onStored(stored.revision), [stored.revision]);

  const marks = useMemo(() => marksOf(sheet, named), [sheet.entries, stored, named]);
  useLayoutEffect(() => {
    onMarks(marks, sheet.entries.length > 1 ? marksIn(marks, sheet.current) : []);
  }, [marks, sheet.current]);
  useLayoutEffect(() => {
    if (pick) state.choose(entryAt(state.now.sheet, pick));
  }, [pick?.rect]);

  const show = () => onShow(middleOf(marksOf(state.now.sheet, named), state.now.sheet.current));
  function choose(index: number) {
    state.choose(index);
    if (!pick) show();
  }

  /** Why the last key did nothing. */
  const [refusal, setRefusal] = useState("");
  useLayoutEffect(() => setRefusal(""), [sheet]);
  const [fill, filling] = useAction(
    async (save: boolean) => {
      const suggestion = await getSuggestion(annotation.page);
      if (state.now.left) return;
      state.change((now) => preFill(now, fields, suggestion), { save });
      show();
    },
    (error) => setRefusal(messageOf(error)),
  );
  useEffect(() => {
    if (annotation.revision || state.isSaving) show();
    else if (offers.preFills && pageSet.has_draft && canAnnotate) fill(false);
  }, []);

  /** What is to replace confirmed records, once the user agrees. */
  const [wiping, setWiping] = useState<Sheet | null>(null);
  function wipe(next: Sheet) {
    if (state.now.sheet.confirmed) setWiping(next);
    else state.change(() => next);
  }

  const [moveOn, moving] = useAction(async () => {
    if (await state.flush()) await offers.next();
  });
  function confirmAndMoveOn() {
    if (moving || filling) return;
    if (!fields.some((field) => isChecked(state.now.sheet, field))) {
      return setRefusal("There is nothing to confirm. Give a value, or say what is absent.");
    }
    state.change(confirm);
    moveOn();
  }

  const edits = {
    r: () => state.change(addEntry),
    x: () => wipe(withoutRecords(fields)),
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
              onClick={() => wipe(BLANK)}
            />
          </span>
        )}
      </div>
      <Notices state={state} kind={kind} work={work} onTurn={onTurn} />
      {refusal && (
        <Banner tone="warn" onDismiss={() => setRefusal("")}>
          {refusal}
        </Banner>
      )}
      {wiping && (
        <Dialog
          danger
          title="Clear this page?"
          action="Clear"
          onSubmit={async () => state.change(() => wiping)}
          onClose={() => setWiping(null)}
        >
          <p>Its confirmed annotation goes, with {count(records, "record")}. You can undo that.</p>
        </Dialog>
      )}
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
          <p class="hint">
            Not checked, and so not scored on this page: {open.map(named.nameOf).join(", ")}.
          </p>
        )}
      </div>
      <div class="annotation-foot">
        {kind === "annotation" && stored.state && (
          <div class="bar">
            <Byline annotation={stored} />
            {canReview && isTrue && (
              <Verdict state={state} onGiven={() => offers.order === "confirmed" && moveOn()} />
            )}
          </div>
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
