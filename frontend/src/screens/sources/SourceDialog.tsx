import { useState } from "preact/hooks";
import { Dialog } from "../../kit/Dialog";
import { usePageSet } from "../../shell/scopes";
import { addressesIn, type Sourcing, setSource, startFetch } from "./api";
import { AddressBox } from "./PasteAddresses";

const WAYS = {
  list: "The first page of a list, and its next pages",
  pages: "Just these pages",
  sitemap: "Sitemaps, or sites that have one",
};
type Way = keyof typeof WAYS;

export function wayOf({ source }: Sourcing): Way | undefined {
  if (!source) return undefined;
  if (source.is_sitemap) return "sitemap";
  return source.follows_next ? "list" : "pages";
}

interface Props {
  sourcing: Sourcing;
  onSaved: () => unknown;
  onClose: () => void;
}

export function SourceDialog({ sourcing, onSaved, onClose }: Props) {
  const { pageSet } = usePageSet();
  const { source, standard_delay } = sourcing;
  const [text, setText] = useState(source?.addresses.join("\n") ?? "");
  const [way, setWay] = useState(wayOf(sourcing));
  const [maxPages, setMaxPages] = useState(String(source?.max_pages ?? ""));
  const [delay, setDelay] = useState(String(source?.delay || ""));
  // Undefined while the stored ones, which cannot be shown, are to stay.
  const [headers, setHeaders] = useState(source?.header_names.length ? undefined : "");

  async function save() {
    await setSource(pageSet.id, {
      addresses: addressesIn(text),
      ...(way && { is_sitemap: way === "sitemap", follows_next: way === "list" }),
      max_pages: Number(maxPages) || undefined,
      delay: Number(delay),
      headers,
    });
    if (!source) await startFetch(pageSet.id);
    await onSaved();
  }

  return (
    <Dialog title="Source" action={source ? "Save" : "Fetch"} onSubmit={save} onClose={onClose}>
      <AddressBox text={text} onChange={setText} />
      <label class="control">
        <span class="control-name">They are</span>
        <select
          value={way ?? ""}
          onChange={(event) => setWay((event.currentTarget.value as Way) || undefined)}
        >
          {!source && <option value="">What they look like</option>}
          {Object.entries(WAYS).map(([value, caption]) => (
            <option key={value} value={value}>
              {caption}
            </option>
          ))}
        </select>
      </label>
      <div class="row halves">
        <label class="control">
          <span class="control-name">Most pages a fetch</span>
          <input
            type="number"
            min={1}
            placeholder="10000"
            value={maxPages}
            onInput={(event) => setMaxPages(event.currentTarget.value)}
          />
        </label>
        <label class="control">
          <span class="control-name">Seconds between requests</span>
          <input
            type="number"
            min={standard_delay}
            step="any"
            placeholder={String(standard_delay)}
            value={delay}
            onInput={(event) => setDelay(event.currentTarget.value)}
          />
        </label>
      </div>
      {headers === undefined ? (
        <p class="row">
          <span class="clip">Sends {source?.header_names.join(", ")}.</span>
          <button type="button" class="button push" onClick={() => setHeaders("")}>
            Replace or remove
          </button>
        </p>
      ) : (
        <label class="control">
          <span class="control-name">Headers</span>
          <textarea
            class="lines"
            rows={2}
            spellcheck={false}
            autocomplete="off"
            placeholder="Cookie: region=de"
            value={headers}
            onInput={(event) => setHeaders(event.currentTarget.value)}
          />
        </label>
      )}
      <p class="hint">Headers go to the first address's site alone, and are never shown again.</p>
    </Dialog>
  );
}
