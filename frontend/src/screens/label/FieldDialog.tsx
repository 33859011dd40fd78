import "./field.css";
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import type { Draft, Field } from "../../api/types";
import { Dialog } from "../../kit/Dialog";
import { own } from "../../kit/own";
import { Segments } from "../../kit/Segments";
import type { DraftInput, Group } from "./api";
import { FieldEffect, useEffectOf } from "./FieldEffect";
import { changesOf, type Form, formOf, offered, type Scope, type Setting } from "./fieldSettings";
import { ValueMap } from "./ValueMap";

export const TYPES = { text: "text", number: "number", price: "price", date: "date", url: "URL" };
type FieldType = keyof typeof TYPES;

export const MEANINGS: Record<FieldType, string> = {
  text: "Values stay as the page shows them.",
  number: "Values become numbers.",
  price: "Values become an amount with its currency.",
  date: "Values become dates, as in 2024-03-31.",
  url: "Addresses are made absolute.",
};

const SCOPES: Record<Scope, string> = { site: "This site", project: "Default for all sites" };

interface Props {
  field: Field;
  /** One that feeds the field. */
  group?: Group;
  draft: Draft;
  onSave: (changes: DraftInput) => Promise<unknown>;
  onClose: () => void;
}

type Change = <Part extends keyof Form>(part: Part, values: Partial<Form[Part]>) => void;

export function FieldDialog({ field, group, draft, onSave, onClose }: Props) {
  const [before] = useState(() => formOf(field, draft));
  const [form, setForm] = useState(before);
  const [scope, setScope] = useState<Scope>("site");
  const change: Change = (part, values) =>
    setForm((old) => ({ ...old, [part]: { ...old[part], ...values } }));
  const { name, split, required } = form.project;
  const type = form.project.type as FieldType;
  const { field_change, site_change, settings } = changesOf(before, form);
  const tried = useEffectOf({
    field: field.name,
    field_change: { ...field_change, name: undefined },
    site_change,
    settings,
  });

  async function save() {
    if (field_change || site_change || settings) {
      await onSave({
        field_changes: field_change && { [field.name]: field_change },
        site_changes: site_change && { [field.name]: site_change },
        settings,
      });
    }
  }

  const isLabelled = Boolean(own(draft.labels, field.name)?.length);
  const entries = form[scope].value_map;
  const inherited = scope === "site" ? form.project.value_map : [];
  const needsEntries = type === "text" && !form.site.value_map[0] && !form.project.value_map[0];
  // A number that fails needs a locale or a clean-up. "Free" needs an entry.
  const unmapped = (tried.data?.values ?? []).filter(
    ({ problem, cleaned }) => needsEntries || (problem && (type === "text" || !/\d/.test(cleaned))),
  );
  const shared = { form, scope, change };

  return (
    <Dialog title={`The field ${field.name}`} action="Save" onSubmit={save} onClose={onClose}>
      <div class="field-dialog">
        <div class="stack">
          <div class="pair">
            <label class="control">
              <span class="control-name">Name</span>
              <input
                required
                value={name}
                onInput={(event) => change("project", { name: event.currentTarget.value })}
              />
            </label>
            <label class="control">
              <span class="control-name">Type</span>
              <select
                value={type}
                onChange={(event) =>
                  change("project", { type: event.currentTarget.value as FieldType })
                }
              >
                {Object.entries(TYPES).map(([value, title]) => (
                  <option key={value} value={value}>
                    {title}
                    {value === group?.type && " (detected)"}
                  </option>
                ))}
              </select>
            </label>
          </div>
          <Tick isOn={required} onChange={(on) => change("project", { required: on })}>
            Required: a page is partial if a record lacks it
          </Tick>
          {type === "price" && (
            <Tick isOn={split} onChange={(on) => change("project", { split: on })}>
              Two columns: the amount and its currency
            </Tick>
          )}
          <div class="row scope">
            <Segments label="Whose settings" options={SCOPES} value={scope} onChange={setScope} />
          </div>
          {isLabelled || scope === "project" ? (
            <Text {...shared} setting="cleanup" title="Clean-up pattern" example="ISBN: (\d+)">
              A regular expression. Its first group, or its match, is kept.
            </Text>
          ) : null}
          {!isLabelled || scope === "project" ? (
            <Text {...shared} setting="constant" title="Constant" example="Denmark">
              Every record gets it, on a site where the field has no label.
            </Text>
          ) : null}
          {type === "url" && scope === "site" && (
            <Input
              title="Address of this page set"
              example="https://shop.example/books/"
              value={form.pageSet.address}
              onInput={(address) => change("pageSet", { address })}
            >
              Links start from here on pages that do not say where they are from.
            </Input>
          )}
          {type !== "text" && type !== "url" && (
            <div class="pair">
              <Locale {...shared} saved={before.pageSet.locale} />
              {type === "price" && (
                <Text {...shared} setting="currency" title="Currency" example="CAD">
                  If none is stated, or just $.
                </Text>
              )}
            </div>
          )}
          {(isLabelled || scope === "project") && (
            <ValueMap
              key={scope}
              entries={entries}
              inherited={inherited}
              offers={offered(unmapped, entries)}
              isText={type === "text"}
              onChange={(value_map) => change(scope, { value_map })}
            />
          )}
        </div>
        <FieldEffect
          tried={tried}
          columns={type === "price" && split ? [name, `${name}_currency`] : [name || field.name]}
        />
      </div>
    </Dialog>
  );
}

interface TickProps {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
  children: ComponentChildren;
}

function Tick({ isOn, onChange, children }: TickProps) {
  return (
    <label class="row">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      {children}
    </label>
  );
}

interface InputProps {
  title: string;
  example: string;
  value: string;
  onInput: (value: string) => void;
  children: ComponentChildren;
}

function Input({ title, example, value, onInput, children }: InputProps) {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{title}</label>
      <input
        id={id}
        aria-describedby={`${id}-hint`}
        spellcheck={false}
        placeholder={`As in ${example}`}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <div id={`${id}-hint`} class="hint">
        {children}
      </div>
    </div>
  );
}

interface Shared {
  form: Form;
  scope: Scope;
  change: Change;
}

type TextProps = Shared & Pick<InputProps, "title" | "example" | "children"> & { setting: Setting };

/** A site shows the project's value until it is given another. */
function Text({ form, scope, change, setting, children, ...rest }: TextProps) {
  const [usual, own] = [form.project[setting], form.site[setting]];
  function type(typed: string) {
    const text = setting === "currency" ? typed.toUpperCase() : typed;
    change(scope, { [setting]: scope === "site" && text === usual ? null : text });
  }
  return (
    <Input {...rest} value={scope === "site" ? (own ?? usual) : usual} onInput={type}>
      {children} {scope === "site" && own === null && usual && "This is the project's default."}
      {own !== null && (scope === "project" || usual) && (
        <>
          {scope === "project" && `This site has ${own ? `its own, ${own}` : "none"}. `}
          <button type="button" class="link" onClick={() => change("site", { [setting]: null })}>
            Use the default {scope === "project" && "here"}
          </button>
        </>
      )}
    </Input>
  );
}

/** A site mostly writes all its numbers and dates one way, so its locale is the page set's. */
function Locale({ form, scope, change, saved }: Shared & { saved: string }) {
  const about = { title: "Locale", example: "de_DE" };
  const meaning = "How 1.234 and 03/04 are meant.";
  if (scope === "project") {
    return (
      <Text {...{ form, scope, change, ...about }} setting="locale">
        {meaning} A page set's own comes first.
      </Text>
    );
  }
  const { site, pageSet, project } = form;
  return (
    <Input
      {...about}
      value={site.locale ?? pageSet.locale}
      onInput={(locale) => change(site.locale === null ? "pageSet" : "site", { locale })}
    >
      {meaning}
      {site.locale === null &&
        !pageSet.locale &&
        project.locale &&
        ` By default ${project.locale}.`}
      <Tick
        isOn={site.locale !== null}
        onChange={(on) => {
          change("site", { locale: on ? pageSet.locale : null });
          if (on) change("pageSet", { locale: saved });
        }}
      >
        For this field alone
      </Tick>
    </Input>
  );
}
