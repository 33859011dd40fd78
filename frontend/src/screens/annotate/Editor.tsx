import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { FieldNames, FieldTag } from "../../kit/FieldTag";
import { Icon, IconButton } from "../../kit/Icon";
import { own } from "../../kit/own";
import { DeleteButton } from "../../kit/RenameDelete";
import { AddField } from "../../shell/AddField";
import { usePageSet } from "../../shell/scopes";
import { type Annotation, removeAnnotation, saveAnnotation } from "./api";
import { annotationFrom, type Entry, type Typed, typedFrom } from "./entries";
import { useAutosave } from "./useAutosave";

export function Editor({ annotation }: { annotation: Annotation }) {
  const fields = useContext(FieldNames);
  const { reloadPageSet } = usePageSet();
  const [typed, setTyped] = useState(() => typedFrom(annotation, fields));
  const revision = useRef(annotation.revision);
  const list = useRef<HTMLDivElement>(null);

  const autosave = useAutosave(async (value: Typed) => {
    const body = annotationFrom(value, fields);
    const before = revision.current;
    if (body) {
      revision.current = (
        await saveAnnotation(annotation.page, { ...body, revision: before })
      ).revision;
    } else if (before) {
      await removeAnnotation(annotation.page);
      revision.current = 0;
    }
    if (!before || !revision.current) reloadPageSet();
  });

  function change(part: Partial<Typed>) {
    setTyped({ ...typed, ...part });
    autosave.change({ ...typed, ...part });
  }

  // A field that is added later has not been looked for in what is already saved.
  const knownFields = useRef(fields);
  useEffect(() => {
    const added = fields.filter((name) => !knownFields.current.includes(name));
    knownFields.current = fields;
    if (revision.current) setTyped((now) => ({ ...now, unchecked: [...now.unchecked, ...added] }));
  }, [fields]);

  function addRecord() {
    change({ entries: [...typed.entries, {}] });
    requestAnimationFrame(() =>
      list.current?.querySelector<HTMLElement>(".record:last-of-type textarea")?.focus(),
    );
  }

  function type(index: number, field: string, text: string) {
    change({
      entries: typed.entries.with(index, { ...typed.entries[index], [field]: text }),
      unchecked: typed.unchecked.filter((name) => name !== field),
    });
  }

  const blank = annotationFrom(typed, fields) === null;
  const retry = (
    <button type="button" class="button" onClick={autosave.flush}>
      Try again
    </button>
  );
  return (
    <>
      <div class="bar">
        <h2>True records</h2>
        <SaveState {...autosave} annotated={revision.current > 0} />
        <span class="push" />
        <AddField />
        {!blank && (
          <DeleteButton
            name="this annotation"
            consequence="The page will no longer be scored."
            onDelete={async () => change({ entries: [{}], unchecked: [] })}
          />
        )}
      </div>
      {autosave.error && (
        <Banner tone="danger" action={retry}>
          {autosave.error}
        </Banner>
      )}
      <div ref={list} class="scroll stack editor">
        {typed.entries.map((entry, index) => (
          <RecordCard
            key={index}
            number={index + 1}
            entry={entry}
            onType={(field, text) => type(index, field, text)}
            onRemove={
              typed.entries.length > 1
                ? () => change({ entries: typed.entries.toSpliced(index, 1) })
                : undefined
            }
          />
        ))}
        {typed.entries.length === 0 && (
          <Empty icon="check" title="This page has no records">
            Anything that the extractor finds here counts as a mistake.
          </Empty>
        )}
        <div class="row wrap">
          <button type="button" class="button" onClick={addRecord}>
            <Icon name="plus" />
            Add record
          </button>
          {blank && (
            <button type="button" class="button" onClick={() => change({ entries: [] })}>
              This page has no records
            </button>
          )}
        </div>
        <p class="hint">
          Type each value as the page shows it, a line for each value of a list. An empty box says
          that the record has no such value.
        </p>
        <CheckedFields
          unchecked={typed.unchecked}
          onChange={(unchecked) => change({ unchecked })}
        />
      </div>
    </>
  );
}

function SaveState({
  saving,
  error,
  annotated,
}: {
  saving?: boolean;
  error?: string;
  annotated: boolean;
}) {
  let [tone, text] = annotated ? ["good", "Saved"] : ["", "Not annotated"];
  if (saving) [tone, text] = ["", "Saving…"];
  if (error) [tone, text] = ["danger", "Not saved"];
  return (
    <span class={`badge ${tone}`} role="status">
      {text}
    </span>
  );
}

interface CardProps {
  number: number;
  entry: Entry;
  onType: (field: string, text: string) => void;
  onRemove?: () => void;
}

function RecordCard({ number, entry, onType, onRemove }: CardProps) {
  const fields = useContext(FieldNames);
  return (
    <section class="card record" aria-label={`Record ${number}`}>
      <div class="row">
        <h3 class="hint fill">Record {number}</h3>
        <IconButton
          icon="close"
          label={`Remove record ${number}`}
          disabled={!onRemove}
          onClick={() => onRemove?.()}
        />
      </div>
      {fields.map((field) => (
        <label key={field} class="control">
          <span>
            <FieldTag name={field} />
          </span>
          <textarea
            rows={1}
            spellcheck={false}
            value={own(entry, field) ?? ""}
            onInput={(event) => onType(field, event.currentTarget.value)}
          />
        </label>
      ))}
    </section>
  );
}

function CheckedFields({
  unchecked,
  onChange,
}: {
  unchecked: string[];
  onChange: (unchecked: string[]) => void;
}) {
  const fields = useContext(FieldNames);
  const skipped = fields.filter((name) => unchecked.includes(name));
  return (
    <details>
      <summary>
        Scored on this page: {skipped.length ? `all but ${skipped.join(", ")}` : "every field"}
      </summary>
      <fieldset class="row wrap checked-fields" aria-label="Fields scored on this page">
        {fields.map((name) => (
          <label key={name} class="row">
            <input
              type="checkbox"
              checked={!unchecked.includes(name)}
              onChange={({ currentTarget: { checked } }) =>
                onChange(
                  checked ? unchecked.filter((other) => other !== name) : [...unchecked, name],
                )
              }
            />
            <FieldTag name={name} />
          </label>
        ))}
      </fieldset>
    </details>
  );
}
