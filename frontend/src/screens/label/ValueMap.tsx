import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../../kit/format";
import { IconButton } from "../../kit/Icon";
import { ANY_OTHER, type Entry } from "./fieldSettings";

interface Props {
  entries: Entry[];
  /** The project's, when `entries` are a site's. */
  inherited: Entry[];
  /** Values seen on the pages that have no entry yet. */
  offers: string[];
  /** Only a text needs an entry. A value of another type is read as that without one. */
  isText: boolean;
  onChange: (entries: Entry[]) => void;
}

const keepsOthers = ([seen, mapped]: Entry) => seen === ANY_OTHER && !mapped;

export function ValueMap({ entries, inherited, offers, isText, onChange }: Props) {
  const results = useId();
  const box = useRef<HTMLFieldSetElement>(null);
  const toFocus = useRef(-1);
  // The entry that keeps all other values is a checkbox, once it is the last of several.
  const keeps = entries.length > 1 && keepsOthers(entries.at(-1) ?? []);
  const rows = keeps ? entries.slice(0, -1) : entries;
  const change = (next: Entry[], keep = keeps) =>
    onChange(keep && next.length ? [...next, [ANY_OTHER, ""]] : next);
  function add(texts: string[]) {
    toFocus.current = rows.length * 2 + (texts[0] ? 1 : 0);
    change([...rows, ...texts.map((text) => [text, ""])]);
  }
  useLayoutEffect(() => {
    box.current?.querySelectorAll("input")[toFocus.current]?.focus();
    toFocus.current = -1;
  });
  const known = new Set([...entries, ...inherited].map(([, mapped]) => mapped).filter(Boolean));

  return (
    <fieldset ref={box} class="control value-map">
      <legend class="control-name">Value map</legend>
      {rows.map(([seen = "", mapped = ""], index) => {
        const put = (entry: Entry) => change(rows.map((old, at) => (at === index ? entry : old)));
        return (
          <div key={index} class="row">
            <input
              aria-label={`Text ${index + 1}`}
              placeholder="En stock"
              value={seen}
              onInput={(event) => put([event.currentTarget.value, mapped])}
            />
            <span aria-hidden="true">→</span>
            <input
              aria-label={`What ${seen || `text ${index + 1}`} becomes`}
              placeholder="as it is"
              list={results}
              value={mapped}
              onInput={(event) => put([seen, event.currentTarget.value])}
            />
            <IconButton
              icon="close"
              label={`Remove entry ${index + 1}`}
              onClick={() => change(rows.filter((_, at) => at !== index))}
            />
          </div>
        );
      })}
      <datalist id={results}>
        {[...known].map((text) => (
          <option key={text} value={text} />
        ))}
      </datalist>
      <div class="row">
        {offers.length > 0 && (
          <button type="button" class="button" onClick={() => add(offers)}>
            Map {count(offers.length, "value")} seen
          </button>
        )}
        <button type="button" class="button" onClick={() => add([""])}>
          Add an entry
        </button>
      </div>
      {isText && rows.length > 0 && (
        <label class="row">
          <input type="checkbox" checked={keeps} onChange={() => change(rows, !keeps)} />
          Keep other values as they are, with no doubt
        </label>
      )}
      <span class="hint">
        Turns the site's words into yours. Letter case does not count, and * is any text.
        {inherited.length > 0 &&
          ` The project's ${count(inherited.length, "entry", "entries")} come after these.`}
      </span>
    </fieldset>
  );
}
