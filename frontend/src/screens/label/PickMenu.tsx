import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { legible } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import type { PagePick, Span } from "../../page-view";
import { useProject } from "../../shell/scopes";
import type { Group, Picked } from "./api";
import { FieldPicker } from "./FieldPicker";
import type { ValueMark } from "./marks";
import { toldApart } from "./takes";

const MARGIN = 8;
const ADDRESS_NAMES: Record<string, string> = { link: "url", image: "image_url" };

interface Props {
  pick: PagePick;
  marks: ValueMark[];
  groups: Group[];
  labels: Draft["labels"];
  onSend: (pick: Picked) => void;
  onClose: () => void;
}

const spanOf = ({ start, end }: Span): Span => ({ start, end });

/** Opens beside a value that was picked in the page, to name it or to call it wrong. */
export function PickMenu({ pick, marks, groups, labels, onSend, onClose }: Props) {
  const names = useProject().fields.map((field) => field.name);
  const menu = useRef<HTMLDivElement>(null);
  const choices = [pick, ...pick.alternatives];
  const [choice, setChoice] = useState(() => Math.max(choices.findIndex(isTinted), 0));
  const value = choices[choice] ?? pick;
  const texts = choices.map(({ text }) => legible(text));
  const shortened = toldApart(texts);

  const here = marks.filter(({ start, end }) => start < value.end && value.start < end);
  const exact = here.filter(({ start, end }) => start === value.start && end === value.end);
  const extracted = new Map(here.filter((mark) => mark.labelled).map((mark) => [mark.label, mark]));
  const suggested = groups.find((g) => g.suggestion && exact.some((m) => m.group === g.name));
  const suggestion = suggested?.suggestion ?? ADDRESS_NAMES[value.kind] ?? null;

  useLayoutEffect(() => {
    const element = menu.current;
    if (!element) return;
    const { left, top, bottom } = pick.rect;
    const fitsBelow = bottom + element.offsetHeight + MARGIN < innerHeight;
    const y = fitsBelow ? bottom + MARGIN : top - element.offsetHeight - MARGIN;
    const x = Math.min(left, innerWidth - element.offsetWidth - MARGIN);
    element.style.translate = `${Math.max(x, MARGIN)}px ${Math.max(y, MARGIN)}px`;
    focusName();
  }, []);

  /** A click on one word of a tinted value, such as an ingredient's unit, means all of it. */
  function isTinted({ start, end }: Span) {
    const mark = marks.find(({ id }) => id === pick.markId);
    const holdsPick = pick.kind === "text" && start <= pick.start && pick.end <= end;
    return holdsPick && mark?.start === start && mark.end === end;
  }

  function focusName() {
    menu.current?.querySelector<HTMLElement>("[role=combobox]")?.focus();
  }

  function close() {
    document.querySelector<HTMLElement>(".page-view-stage")?.focus();
    onClose();
  }

  function send(picked: Picked) {
    close();
    onSend(picked);
  }

  return (
    <div
      ref={menu}
      class="pick-menu stack"
      role="dialog"
      aria-label="Name this value"
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && close()}
      onFocusOut={({ relatedTarget }) => {
        if (!menu.current?.contains(relatedTarget as Node)) onClose();
      }}
    >
      {choices.length > 1 ? (
        <fieldset class="takes" aria-label="What to take">
          {choices.map(({ label }, index) => (
            <label key={index} title={texts[index]}>
              <input
                type="radio"
                name="take"
                checked={index === choice}
                onChange={() => setChoice(index)}
                onClick={({ detail }) => detail > 0 && focusName()}
                onKeyDown={({ key }) => key === "Enter" && focusName()}
              />
              <span class="hint clip">{label}</span>
              <span class="clip">{shortened[index]}</span>
            </label>
          ))}
        </fieldset>
      ) : (
        <p class="pick-text">{legible(value.text)}</p>
      )}
      {[...extracted].map(([field, mark]) => (
        <button
          key={field}
          type="button"
          class="button"
          onClick={() => send({ field, wrong: spanOf(mark) })}
        >
          <Icon name="close" size={12} />
          <span class="clip">This is not {field}</span>
        </button>
      ))}
      <FieldPicker
        label="Field for this value"
        fields={names}
        labels={labels}
        suggested={extracted.size ? null : suggestion}
        startsOpen={extracted.size === 0}
        onPick={(field) => send({ field, right: spanOf(value) })}
      />
    </div>
  );
}
