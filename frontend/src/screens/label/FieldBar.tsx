import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Draft, Field } from "../../api/types";
import { Banner } from "../../kit/Banner";
import { FieldTag } from "../../kit/FieldTag";
import { IconButton } from "../../kit/Icon";
import { own } from "../../kit/own";
import { DeleteButton } from "../../kit/RenameDelete";
import { useShortcut } from "../../kit/useShortcut";
import { AddField } from "../../shell/AddField";
import { useCan } from "../../shell/access";
import { LabelFromAnnotations } from "../../shell/LabelFromAnnotations";
import { useProject } from "../../shell/scopes";
import type { Group } from "./api";
import { FieldDialog, TYPES } from "./FieldDialog";
import type { Editing } from "./useDraft";

const UNDO = "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7";
const REDO = "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3";

interface Props {
  draft: Draft;
  groups: Group[];
  editing: Editing;
  /** Further ways to label, for those who may. */
  children?: ComponentChildren;
}

export function FieldBar({ draft, groups, editing, children }: Props) {
  const { fields } = useProject();
  const canEdit = useCan("edit");
  const [open, setOpen] = useState<Field>();
  const { othersStep } = editing;
  const feeding = (field: Field) => own(editing.labels, field.name) ?? [];
  const isFilled = (field: Field) =>
    feeding(field).length > 0 || (own(draft.site_fields, field.name)?.constant ?? field.constant);
  return (
    <>
      <section class="bar field-bar" aria-label="Fields">
        {fields.map((field) => (
          <span key={field.id} class={isFilled(field) ? "field" : "field unlabelled"}>
            <button
              type="button"
              class="row"
              title={
                canEdit
                  ? `Set the type and clean-up of ${field.name}`
                  : `Show ${field.name} in the page`
              }
              data-groups={feeding(field).join(" ")}
              onClick={() => canEdit && setOpen(field)}
            >
              <FieldTag name={field.name}>
                {field.type !== "text" && field.type !== field.name && (
                  <small>{own(TYPES, field.type)}</small>
                )}
                {!isFilled(field) && <span class="unseen">has no group</span>}
              </FieldTag>
            </button>
            {canEdit && (
              <DeleteButton
                name={field.name}
                consequence="All page sets of the project lose the field. Published versions and their runs keep it."
                getLosses={() => api.fields.losses(field.id)}
                onDelete={() => editing.deleteField(field.id)}
              />
            )}
          </span>
        ))}
        {fields.length === 0 && (
          <span class="hint">
            {canEdit ? "Name a group, or click a value." : "No field has been labelled yet."}
          </span>
        )}
        {canEdit && (
          <>
            <AddField onAdd={(name) => editing.submit({ new_field: name })} />
            {children}
            <LabelFromAnnotations />
            <History draft={draft} editing={editing} />
          </>
        )}
        {open && (
          <FieldDialog
            field={open}
            group={groups.find((group) => feeding(open).includes(group.name))}
            draft={draft}
            onSave={editing.submit}
            onClose={() => setOpen(undefined)}
          />
        )}
      </section>
      {othersStep && (
        <Banner
          tone="warn"
          action={
            <button type="button" class="button" onClick={othersStep.insist}>
              {othersStep.way === "undo" ? "Undo" : "Redo"} it anyway
            </button>
          }
          onDismiss={othersStep.dismiss}
        >
          {othersStep.message}
        </Banner>
      )}
    </>
  );
}

function History({ draft, editing: { undo, redo } }: Omit<Props, "groups">) {
  useShortcut("Ctrl+Z", undo, "Undo");
  useShortcut("Ctrl+Shift+Z", redo, "Redo");
  const label = (action: string, step: string | null) => (step ? `${action}: ${step}` : action);
  return (
    <div class="row push">
      <IconButton
        icon={UNDO}
        label={label("Undo", draft.undo)}
        disabled={!draft.undo}
        onClick={undo}
      />
      <IconButton
        icon={REDO}
        label={label("Redo", draft.redo)}
        disabled={!draft.redo}
        onClick={redo}
      />
    </div>
  );
}
