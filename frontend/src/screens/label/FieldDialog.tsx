import { useState } from "preact/hooks";
import type { Draft, Field } from "../../api/types";
import { Dialog } from "../../kit/Dialog";
import type { DraftInput, Group } from "./api";

export const TYPES = { text: "text", number: "number", price: "price", date: "date", url: "URL" };
type FieldType = keyof typeof TYPES;

export const MEANINGS: Record<FieldType, string> = {
  text: "Values stay as the page shows them.",
  number: "Values become numbers.",
  price: "Values become an amount with its currency.",
  date: "Values become dates, as in 2024-03-31.",
  url: "Addresses are made absolute.",
};

interface Props {
  field: Field;
  /** One that feeds the field. */
  group?: Group;
  settings: Draft["settings"];
  onSave: (changes: DraftInput) => Promise<unknown>;
  onClose: () => void;
}

/** The values that differ from those before, or undefined if none does. */
function changed<T extends object>(before: object, values: T): Partial<T> | undefined {
  const old = new Map(Object.entries(before));
  const entries = Object.entries(values).filter(([key, value]) => old.get(key) !== value);
  return entries.length ? (Object.fromEntries(entries) as Partial<T>) : undefined;
}

export function FieldDialog({ field, group, settings, onSave, onClose }: Props) {
  const [name, setName] = useState(field.name);
  const [type, setType] = useState(field.type as FieldType);
  const [cleanup, setCleanup] = useState(field.cleanup);
  const [required, setRequired] = useState(field.required);
  const [locale, chooseLocale] = useState(settings.locale ?? "");
  const [address, setAddress] = useState(settings.address ?? "");

  async function save() {
    const ofField = changed(field, { name: name.trim(), type, cleanup, required });
    // Only what the dialog shows for the chosen type is saved.
    const shown = type === "url" ? { address } : type === "text" ? {} : { locale };
    const ofPageSet = changed(settings, shown);
    if (ofField || ofPageSet) {
      await onSave({ field_changes: ofField && { [field.name]: ofField }, settings: ofPageSet });
    }
  }

  return (
    <Dialog title={`The field ${field.name}`} action="Save" onSubmit={save} onClose={onClose}>
      {group && <p class="hint clip">{group.samples.join(" · ")}</p>}
      <label class="control">
        <span class="control-name">Name</span>
        <input required value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <label class="control">
        <span class="control-name">Type</span>
        <select value={type} onChange={(event) => setType(event.currentTarget.value as FieldType)}>
          {Object.entries(TYPES).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
              {value === group?.type && " (detected)"}
            </option>
          ))}
        </select>
        <span class="hint">
          {MEANINGS[type]} {type !== "text" && "One that fails is flagged, and keeps its text."}
        </span>
      </label>
      {type === "url" && (
        <label class="control">
          <span class="control-name">Address of this page set</span>
          <input
            placeholder="https://shop.example/books/"
            value={address}
            onInput={(event) => setAddress(event.currentTarget.value)}
          />
          <span class="hint">
            Links start from here on pages that do not say where they are from.
          </span>
        </label>
      )}
      {type !== "text" && type !== "url" && (
        <label class="control">
          <span class="control-name">Locale of this page set</span>
          <input
            placeholder="en_GB, de_DE, …"
            value={locale}
            onInput={(event) => chooseLocale(event.currentTarget.value)}
          />
          <span class="hint">It says how 1.234 and 03/04/2024 are meant.</span>
        </label>
      )}
      <label class="control">
        <span class="control-name">Clean-up pattern</span>
        <input
          spellcheck={false}
          placeholder="Optional, as in ISBN: (\d+)"
          value={cleanup}
          onInput={(event) => setCleanup(event.currentTarget.value)}
        />
        <span class="hint">A regular expression. Its first group, or its match, is kept.</span>
      </label>
      <label class="row">
        <input type="checkbox" checked={required} onChange={() => setRequired(!required)} />
        Required: a page is partial if a record lacks it
      </label>
    </Dialog>
  );
}
