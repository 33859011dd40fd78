import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { count, legible, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { useShortcut } from "../../kit/useShortcut";
import { useCan } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import type { Answer, Doubt, Extraction, Tally } from "./api";
import {
  alikeAtStart,
  type DoubtPlace,
  fromDifference,
  isAt,
  nextIn,
  questionsOf,
  valuesIn,
} from "./doubts";
import { FieldDialog } from "./FieldDialog";
import { Reading } from "./Reading";
import { placeOf, useSpotControls } from "./Spotlight";
import type { Editing } from "./useDraft";

/** A list may have a doubt in each record, and one answer tends to settle them all. */
const QUESTIONS_SHOWN = 8;

interface Props {
  /** The records of the page on screen. */
  found?: Extraction;
  /** Nothing while the set is being checked. */
  counts?: Tally["counts"];
  focus: DoubtPlace | null;
  onFocus: (place: DoubtPlace) => void;
  editing: Editing;
}

/** The doubts of the page on screen, each with its answers, and the way to the set's next one. */
export function DoubtList({ found, counts, focus, onFocus, editing }: Props) {
  const { select } = useSpotControls();
  const list = useRef<HTMLUListElement>(null);
  const [isAsked, setAsked] = useState(false);
  const total = useRef(0);
  total.current = counts?.doubts ?? total.current;
  const questions = found ? questionsOf(found.doubts) : [];
  const isFocused = (doubt: Doubt) => isAt(focus, { ...doubt, page: found?.page ?? 0 });
  const focused = found?.doubts.find(isFocused);

  // Doubts that a page opens with are shown. Those that a label raises wait, and move nothing.
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(
    () => setOpen(questions.length > 0 || focus?.page === found?.page),
    [found?.page],
  );
  useLayoutEffect(() => setOpen((before) => before || focus !== null), [focus]);

  useShortcut("d", () => setAsked(true), "Next doubt, the most instructive first");
  useEffect(() => {
    if (!isAsked || !counts) return;
    setAsked(false);
    const next = nextIn(counts.next_doubts, focus);
    if (next) onFocus({ ...next });
  }, [isAsked, counts]);
  useEffect(() => {
    if (!found || !focused) return;
    const [value] = [...valuesIn(found, focused), ...focused.alternatives.flat()];
    if (value) select({ groups: [value.group], place: placeOf(found.page, value.span.start) });
    list.current?.querySelector<HTMLElement>("[aria-current]")?.focus();
  }, [focus, !focused, isOpen]);

  if (!questions.length && !total.current) return null;
  const shown = questions.filter((each, n) => n < QUESTIONS_SHOWN || each.some(isFocused));
  return (
    <section class={questions.length ? "pane doubts some" : "pane doubts"} aria-label="Doubts">
      <div class="bar">
        <h2>
          <button
            type="button"
            class="row"
            aria-expanded={isOpen}
            disabled={!questions.length}
            onClick={() => setOpen(!isOpen)}
          >
            {questions.length > 0 && <Icon name={isOpen ? "down" : "right"} size={12} />}
            Doubts
          </button>
        </h2>
        <span class="hint clip">
          {found?.doubts.length ? number(found.doubts.length) : "None"} on this page
          {counts && `, ${number(counts.doubts)} in the set`}
        </span>
        <button
          type="button"
          class="button push"
          aria-keyshortcuts="d"
          title="The most instructive first: d"
          aria-busy={isAsked}
          onClick={() => setAsked(true)}
        >
          Next doubt
        </button>
      </div>
      {isOpen && found && shown.length > 0 && (
        <ul ref={list} class="scroll">
          {shown.map((doubts) => (
            <Question
              key={`${found.page} ${doubts[0].field} ${doubts[0].record}`}
              found={found}
              doubts={doubts}
              isFocused={doubts.some(isFocused)}
              editing={editing}
            />
          ))}
          {shown.length < questions.length && (
            <li class="padded hint">
              And {count(questions.length - shown.length, "more doubt")}, marked in the table.
            </li>
          )}
        </ul>
      )}
    </section>
  );
}

interface QuestionProps {
  found: Extraction;
  doubts: [Doubt, ...Doubt[]];
  isFocused: boolean;
  editing: Editing;
}

function Question({ found, doubts, isFocused, editing }: QuestionProps) {
  const [doubt] = doubts;
  const { field, record, kind } = doubt;
  const canAnswer = useCan("edit") && !found.older_design;
  const tint = useTint();
  const [isSending, setSending] = useState(false);
  const values = valuesIn(found, doubt);
  const shorten = fromDifference([values, ...doubt.alternatives]);
  const alike = doubt.alternatives.map((cell) => alikeAtStart(values, cell));
  const { select } = useSpotControls();
  const isOfSettings = kind === "type" || kind === "required";

  function answer(title: string, said: Pick<Answer, "answer" | "alternative">) {
    async function send() {
      setSending(true);
      select(null);
      await editing.answer({ page: found.page, field, record, ...said });
      setSending(false);
    }
    return (
      canAnswer && (
        <button type="button" class="button" disabled={isSending} onClick={send}>
          {title}
        </button>
      )
    );
  }

  return (
    <li
      class="doubt tinted"
      style={tint(field)}
      tabIndex={-1}
      aria-current={isFocused || undefined}
    >
      <div class="row wrap">
        <Icon name="alert" />
        {doubts.map((each) => (
          <FieldTag key={each.field} name={each.field} />
        ))}
        {record !== null && found.records.length > 1 && (
          <span class="hint">record {number(record + 1)}</span>
        )}
      </div>
      <p>{legible(doubt.reason)}</p>
      {values.length > 0 && (
        <div class="row choice">
          <span class="hint">Now</span>
          <Reading
            page={found.page}
            values={values}
            alike={alike.length ? Math.min(...alike) : 0}
            shorten={shorten}
          />
          {!isOfSettings && answer("Keep this", { answer: "keep" })}
        </div>
      )}
      {doubt.alternatives.map((cell, alternative) => (
        <div key={alternative} class="row choice">
          <span class="hint">Or</span>
          <Reading page={found.page} values={cell} alike={alike[alternative]} shorten={shorten} />
          {answer("Use this", { answer: "alternative", alternative })}
        </div>
      ))}
      {canAnswer && (
        <div class="row wrap">
          {isOfSettings && <WayOut doubt={doubt} editing={editing} />}
          {kind !== "required" &&
            doubts.length === 1 &&
            answer("No value here", { answer: "no_value" })}
          {record !== null &&
            found.records.length > 1 &&
            answer("Not a record", { answer: "no_record" })}
          {answer("No records on this page", { answer: "no_records" })}
        </div>
      )}
    </li>
  );
}

/** A doubt that follows from the field's settings goes with the setting. */
function WayOut({ doubt, editing }: { doubt: Doubt; editing: Editing }) {
  const field = useProject().fields.find(({ name }) => name === doubt.field);
  const [isOpen, setOpen] = useState(false);
  const [title, change] =
    doubt.kind === "required"
      ? [`Make ${doubt.field} optional`, { required: false }]
      : [`Read ${doubt.field} as text`, { type: "text" as const }];
  return (
    <>
      {doubt.kind !== "required" && (
        <button type="button" class="button" onClick={() => setOpen(true)}>
          Clean up or map…
        </button>
      )}
      {(doubt.kind === "required" || field?.type !== "text") && (
        <button
          type="button"
          class="button"
          onClick={() => editing.edit(() => ({ field_changes: { [doubt.field]: change } }))}
        >
          {title}
        </button>
      )}
      {isOpen && field && editing.draft && (
        <FieldDialog
          field={field}
          draft={editing.draft}
          onSave={editing.submit}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
