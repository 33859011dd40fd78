import { useLayoutEffect, useState } from "preact/hooks";
import { useTint } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { useKeyHelp } from "../../kit/useShortcut";
import type { Choice, PagePick } from "../../page-view";
import { AddField } from "../../shell/AddField";
import { Can } from "../../shell/access";
import { clearAt, give, giveToAll, toggleAbsent, valuesAt } from "./edits";
import { useFields } from "./fields";
import { Key, KeyButton } from "./KeyButton";
import { keyOf, useKeys } from "./keys";
import { countOf } from "./sheet";
import type { SheetState } from "./useSheet";

/** What the next field's key does, other than give the pick to the current record. */
type Mode = "all" | "absent" | null;

interface Props {
  state: SheetState;
  pick: PagePick | null;
  onPick: (pick: PagePick | null) => void;
}

/** What is picked in the page, and the fields that it can be given to. */
export function Palette({ state, pick, onPick }: Props) {
  const { keys: fields, nameOf } = useFields();
  const tint = useTint();
  const [mode, setMode] = useState<Mode>(null);
  const [told, setTold] = useState("");
  const { sheet } = state.now;
  const isList = sheet.entries.length > 1;
  const marked = pick ? valuesAt(sheet, pick).length : 0;
  const toggle = (wanted: Mode) => setMode(mode === wanted ? null : wanted);
  useLayoutEffect(() => {
    if (pick) setMode((now) => (now === "absent" ? null : now));
  }, [pick]);

  function finish(message: string) {
    setTold(message);
    setMode(null);
    onPick(null);
  }

  function choose(field: string) {
    const name = nameOf(field);
    if (mode === "absent") {
      state.change((now) => toggleAbsent(now, field));
      finish(sheet.absent.includes(field) ? `${name} is open again.` : `${name} is absent.`);
    } else if (pick) {
      const edit = mode === "all" ? giveToAll : give;
      state.change((now) => edit(now, field, pick.text, { start: pick.start, end: pick.end }));
      finish(`${name}: ${pick.text}`);
    } else setTold(`Pick the ${name} in the page first.`);
  }

  /** The others move up, so that the key goes through all of them in turn. */
  function read(choice: Choice | undefined) {
    if (!pick || !choice) return;
    const { alternatives, markId, rect, ...old } = pick;
    onPick({
      ...pick,
      ...choice,
      alternatives: [...alternatives.filter((a) => a !== choice), old],
    });
  }

  function clear() {
    if (!pick || !marked) return;
    state.change((now) => clearAt(now, pick));
    finish(
      marked === 1
        ? "Took the value away."
        : `Took ${count(marked, "value")} away. Ctrl+Z brings them back.`,
    );
  }

  useKeyHelp([
    ["1 2 3 …", "Give what is picked to that field"],
    ["a", "Take another reading of it, such as the link's address"],
    ["*", "Before a field's key: give it to every record"],
    ["-", "Before a field's key: the record truly lacks that field"],
    ["Delete", "Take away every value in what is picked"],
  ]);
  useKeys({
    ...Object.fromEntries(fields.map((field, at) => [keyOf(at), () => choose(field)])),
    a: () => read(pick?.alternatives[0]),
    "*": () => toggle("all"),
    "-": () => toggle("absent"),
    Delete: clear,
    Backspace: clear,
    Escape: () => finish(""),
  });

  const target = mode === "all" ? "every record" : `record ${sheet.current + 1}`;
  return (
    <section class="palette" aria-label="Fields">
      <div class="picked" role="status">
        {mode === "absent" ? (
          <p>Which field does {isList ? target : "this page"} truly lack?</p>
        ) : pick ? (
          <p class="row">
            <q class="clip">{pick.text}</q>
            <span class="muted">{isList ? `goes to ${target} as:` : "is the:"}</span>
          </p>
        ) : (
          <p class="clip muted">
            {told || "Click or select a value in the page, then press its key."}
          </p>
        )}
      </div>
      <div class="row wrap">
        {fields.map((field, at) => {
          const values = countOf(sheet, field);
          return (
            <button
              key={field}
              type="button"
              class="field-key tinted"
              style={tint(nameOf(field))}
              aria-keyshortcuts={keyOf(at)}
              onClick={() => choose(field)}
            >
              <Key name={keyOf(at)} />
              <span class="clip">{nameOf(field)}</span>
              <span class="tally" aria-hidden="true">
                {sheet.absent.includes(field) ? "absent" : values || ""}
              </span>
            </button>
          );
        })}
        <Can ability="edit">
          <AddField />
        </Can>
      </div>
      <div class="row wrap readings">
        <KeyButton
          shortcut="-"
          look="quiet"
          pressed={mode === "absent"}
          onClick={() => toggle("absent")}
        >
          Absent
        </KeyButton>
        {(isList || mode === "all") && (
          <KeyButton
            shortcut="*"
            look="quiet"
            pressed={mode === "all"}
            onClick={() => toggle("all")}
          >
            Every record
          </KeyButton>
        )}
        {marked > 0 && (
          <KeyButton shortcut="Delete" look="quiet" onClick={clear}>
            {marked === 1 ? "Take away" : `Take ${count(marked, "value")} away`}
          </KeyButton>
        )}
        {pick?.alternatives.map((choice, at) => (
          <button
            key={`${choice.start} ${choice.end}`}
            type="button"
            class="button quiet"
            title={choice.text}
            onClick={() => read(choice)}
          >
            {choice.label}
            {at === 0 && <Key name="a" />}
          </button>
        ))}
      </div>
    </section>
  );
}
