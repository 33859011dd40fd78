import { useLayoutEffect, useRef } from "preact/hooks";
import { legible } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { useCan } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import type { Group } from "./api";
import { FieldPicker, unusedName } from "./FieldPicker";
import { titleOf } from "./groups";
import type { Editing } from "./useDraft";

interface Props {
  group: Group;
  /** The group's name, and those of the twins that it stands for. */
  names: string[];
  fields: string[];
  editing: Editing;
  isOpen: boolean;
  onOpen: (isOpen: boolean) => void;
  /** Tab was pressed in its box. */
  onStep: (step: number) => void;
}

/** A group in the expression, which turns into the box that names it. */
export function NameChip({ group, names, fields, editing, isOpen, onOpen, onStep }: Props) {
  const canEdit = useCan("edit");
  const known = useProject().fields.map(({ name }) => name);
  const slot = useRef<HTMLSpanElement>(null);
  const keepsFocus = useRef(false);
  const [field] = fields;
  const title = legible(
    group.suggestion ? unusedName(group.suggestion, editing.labels) : titleOf(group),
  );

  useLayoutEffect(() => {
    if (isOpen) slot.current?.querySelector("input")?.select();
    if (isOpen || keepsFocus.current)
      slot.current?.querySelector<HTMLElement>("input, .chip")?.focus();
    keepsFocus.current = false;
  }, [isOpen]);

  function name(wanted: string) {
    if (!wanted && field) editing.unname(names);
    else if (wanted && wanted !== field) editing.rename(names, wanted);
  }

  function close() {
    keepsFocus.current = true;
    onOpen(false);
  }

  function unname() {
    slot.current?.querySelector("button")?.focus();
    name("");
  }

  return (
    <span ref={slot} class="slot">
      {isOpen ? (
        <FieldPicker
          label={`Field for ${field ?? title}`}
          fields={known}
          labels={editing.labels}
          suggested={field ? null : group.suggestion}
          initial={field}
          onPick={(wanted) => {
            name(wanted);
            close();
          }}
          onTab={(wanted, step) => {
            name(wanted);
            onStep(step);
          }}
          onEscape={close}
          onBlur={() => onOpen(false)}
        />
      ) : (
        <>
          <button
            type="button"
            tabIndex={-1}
            class={field ? "chip named" : "chip"}
            aria-label={field ? fields.join(", ") : `${title}, not named`}
            title={`Group ${names.join(", ")}${canEdit ? ". Click to name it" : ""}`}
            onClick={() => canEdit && onOpen(true)}
            onKeyDown={({ key }) =>
              canEdit && (key === "Delete" || key === "Backspace") && unname()
            }
          >
            {field ? fields.join(", ") : title}
            {!field && group.suggestion && "?"}
          </button>
          {field && canEdit && (
            <button
              type="button"
              tabIndex={-1}
              class="unname"
              aria-label={`Take the name ${field} away`}
              title="Take the name away: Delete"
              onClick={unname}
            >
              <Icon name="close" size={10} />
            </button>
          )}
        </>
      )}
    </span>
  );
}
