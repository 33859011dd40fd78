import { useEffect, useRef } from "preact/hooks";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { IconButton } from "../../kit/Icon";
import type { Span } from "../../page-view";
import { removeEntry, setValues, toggleAbsent } from "./edits";
import { useFields } from "./fields";
import { countOf, type Entry, isLost, placeOf, type Value, valuesOf } from "./sheet";
import type { SheetState } from "./useSheet";

const NO_TEXT: Value = { text: "", anchor: null };

interface Props {
  state: SheetState;
  readOnly: boolean;
  /** Brings a place in the page into view. */
  onShow: (span: Span) => void;
  onChoose: (index: number) => void;
}

/** The current record in full, and each other one on a line. */
export function Records(props: Props) {
  const { entries, current } = props.state.now.sheet;
  return entries.map((entry, index) =>
    index === current ? (
      <Card key={index} {...props} />
    ) : (
      <Line key={index} entry={entry} number={index + 1} onClick={() => props.onChoose(index)} />
    ),
  );
}

function Line({ entry, number, onClick }: { entry: Entry; number: number; onClick: () => void }) {
  const { keys: fields, nameOf } = useFields();
  const tint = useTint();
  return (
    <button type="button" class="card record-line" onClick={onClick}>
      <span class="unseen">Record </span>
      <span class="hint">{number}</span>
      {fields.map((field) => {
        const values = valuesOf(entry, field);
        const text = values.map((value) => value.text).join(" · ");
        return (
          <span
            key={field}
            class={`clip tinted ${text ? "filled" : ""} ${values.some(isLost) ? "lost" : ""}`}
            style={tint(nameOf(field))}
            title={`${nameOf(field)}: ${text || "none"}`}
          >
            {text || "–"}
          </span>
        );
      })}
    </button>
  );
}

function Card({ state, readOnly, onShow }: Props) {
  const fields = useFields().keys;
  const { entries, current } = state.now.sheet;
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    card.current?.scrollIntoView({ block: "nearest" });
    // The line that this card has replaced may have had the focus.
    if (document.activeElement === document.body) card.current?.focus({ preventScroll: true });
  }, []);
  return (
    <section ref={card} class="card record" aria-label={`Record ${current + 1}`} tabIndex={-1}>
      {entries.length > 1 && (
        <div class="row">
          <h3 class="hint fill">Record {current + 1}</h3>
          {!readOnly && (
            <IconButton
              icon="trash"
              label={`Remove record ${current + 1}`}
              onClick={() => state.change((now) => removeEntry(now, current))}
            />
          )}
        </div>
      )}
      {fields.map((field) => (
        <Cell key={field} {...{ state, field, readOnly, onShow }} />
      ))}
    </section>
  );
}

function Cell({ state, field, readOnly, onShow }: Omit<Props, "onChoose"> & { field: string }) {
  const { sheet } = state.now;
  const name = useFields().nameOf(field);
  const given = sheet.entries[sheet.current]?.get(field) ?? [];
  const values = given.length ? given : [NO_TEXT];
  const isAbsent = sheet.absent.includes(field);
  const isOpen = !isAbsent && !countOf(sheet, field);
  const box = useRef<HTMLDivElement>(null);
  const set = (next: readonly Value[], typing = false) =>
    state.change((now) => setValues(now, now.current, field, next), { typing });

  function onKeyDown(event: KeyboardEvent, at: number) {
    if (event.isComposing) return;
    if (event.key === "Escape") box.current?.closest<HTMLElement>(".record")?.focus();
    if (event.key !== "Enter" || readOnly) return;
    event.preventDefault();
    set(values.toSpliced(at + 1, 0, NO_TEXT));
    requestAnimationFrame(() => box.current?.querySelectorAll("textarea")[at + 1]?.focus());
  }

  return (
    <div class="cell">
      <span>
        <FieldTag name={name} />
      </span>
      <div ref={box}>
        {values.map((value, at) => (
          <div key={at} class={value.suggested ? "value suggested" : "value"}>
            <textarea
              rows={1}
              spellcheck={false}
              readOnly={readOnly}
              aria-label={at ? `${name} ${at + 1}` : name}
              aria-description={value.suggested ? "Suggested" : undefined}
              placeholder={at ? "" : isOpen ? "Not checked" : "Absent"}
              value={value.text}
              onFocus={() => {
                const place = placeOf(value);
                if (place) onShow(place);
              }}
              onKeyDown={(event) => onKeyDown(event, at)}
              onInput={({ currentTarget }) =>
                set(values.with(at, { text: currentTarget.value, anchor: null }), true)
              }
            />
            {isLost(value) && <span class="badge warn">not in the page</span>}
            {readOnly ? null : value.text || at ? (
              <IconButton
                icon="close"
                label={`Take away ${name} ${at + 1}`}
                onClick={() => set(values.toSpliced(at, 1))}
              />
            ) : (
              (isOpen || isAbsent) && (
                <label class="row hint">
                  <input
                    type="checkbox"
                    aria-label={`${name} is absent`}
                    checked={isAbsent}
                    onChange={() => state.change((now) => toggleAbsent(now, field))}
                  />
                  absent
                </label>
              )
            )}
          </div>
        ))}
      </div>
    </div>
  );
}
