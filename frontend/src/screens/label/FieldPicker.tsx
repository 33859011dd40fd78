import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { FieldTag } from "../../kit/FieldTag";

/** The fields to offer for what was typed: that very name first, so that Enter takes it. */
export function fieldChoices(typed: string, fields: readonly string[], suggestion: string | null) {
  const text = typed.trim();
  if (!text) return [...new Set([...(suggestion ? [suggestion] : []), ...fields])];
  const wanted = text.toLowerCase();
  const same = fields.find((name) => name.toLowerCase() === wanted);
  const similar = fields.filter((name) => name !== same && name.toLowerCase().includes(wanted));
  return [same ?? text, ...similar];
}

/** A suggestion never joins a field that has a group: `price` is then offered as `price_2`. */
export function unusedName(name: string, labels: Draft["labels"]): string {
  const used = Object.keys(labels).map((each) => each.toLowerCase());
  let unused = name;
  for (let number = 2; used.includes(unused.toLowerCase()); number++) unused = `${name}_${number}`;
  return unused;
}

interface Props {
  label: string;
  fields: readonly string[];
  labels: Draft["labels"];
  suggested: string | null;
  startsOpen?: boolean;
  /** The name that is being changed. Clearing it picks "". */
  initial?: string;
  onPick: (field: string) => void;
  /** Takes over Tab. It is given what was typed, and -1 with Shift. */
  onTab?: (field: string, step: number) => void;
  onEscape?: () => void;
  onBlur?: () => void;
}

/** A combobox that picks one of the project's fields, or names a new one. */
export function FieldPicker(props: Props) {
  const {
    label,
    fields,
    labels,
    suggested,
    startsOpen = false,
    initial = "",
    onPick,
    onTab,
  } = props;
  const suggestion = suggested && unusedName(suggested, labels);
  const [typed, setTyped] = useState(initial);
  const [open, setOpen] = useState(startsOpen);
  const [active, setActive] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const choices = fieldChoices(typed, fields, suggestion);
  const expanded = open && choices.length > 0 && Boolean(typed || !initial);

  useEffect(() => {
    list.current?.scrollIntoView({ block: "nearest" });
  }, [expanded]);

  function reset(text: string, opened: boolean) {
    setTyped(text);
    setOpen(opened);
    setActive(0);
  }

  function pick(field: string) {
    reset("", false);
    onPick(field);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const choice = typed.trim() || expanded ? choices[active] : suggestion;
    if (event.isComposing) return;
    if (step) {
      event.preventDefault();
      setActive(expanded ? (active + step + choices.length) % choices.length : 0);
      setOpen(true);
    } else if (event.key === "Enter" && (choice || initial)) {
      event.preventDefault(); // The focus may move to a button, which this key would then press.
      pick(choice ?? "");
    } else if (event.key === "Tab" && onTab) {
      event.preventDefault();
      onTab(typed.trim() ? (choice ?? "") : "", event.shiftKey ? -1 : 1);
    } else if (event.key === "Escape") {
      reset("", false);
      props.onEscape?.();
    }
  }

  return (
    <div class="picker">
      <input
        role="combobox"
        aria-label={label}
        aria-expanded={expanded}
        aria-controls={expanded ? id : undefined}
        aria-activedescendant={expanded ? `${id}-${active}` : undefined}
        aria-autocomplete="list"
        autocomplete="off"
        spellcheck={false}
        placeholder={suggestion ? `${suggestion}?` : "Name…"}
        value={typed}
        onInput={(event) => reset(event.currentTarget.value, true)}
        onClick={() => setOpen(true)}
        onBlur={props.onBlur ?? (() => startsOpen || reset("", false))}
        onKeyDown={onKeyDown}
      />
      {suggestion && !typed && <kbd>Enter</kbd>}
      {expanded && (
        <div ref={list} id={id} class="menu-items" role="listbox" aria-label="Fields">
          {choices.map((name, index) => (
            <div
              key={name}
              id={`${id}-${index}`}
              class="row"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onPointerMove={() => setActive(index)}
              onMouseDown={(event) => {
                event.preventDefault();
                pick(name);
              }}
            >
              <FieldTag name={name} />
              {!fields.includes(name) && <span class="hint push">new field</span>}
              {name !== initial && Object.hasOwn(labels, name) && (
                <span class="hint push">another place for it</span>
              )}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
