/** Labels a field by a CSS selector or an XPath, whose matches show in the page as it is typed. */
import "./selector.css";
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { asking, at, data, http } from "../../api/client";
import type { Schemas } from "../../api/types";
import { colourOf, FieldNames } from "../../kit/FieldTag";
import { count, legible } from "../../kit/format";
import { IconButton } from "../../kit/Icon";
import { own } from "../../kit/own";
import { messageOf } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { useShortcut } from "../../kit/useShortcut";
import type { Mark } from "../../page-view";
import { usePageSet } from "../../shell/scopes";
import type { Editing } from "./useDraft";

const PAUSE_MS = 250;
const QUOTED = 3;

type Matches = Schemas["Matches"];
type Message = { text: string; tone?: "good" | "bad" };

export function SelectorButton({ isOpen, onToggle }: { isOpen: boolean; onToggle: () => void }) {
  useShortcut("s", onToggle, "Label by a CSS selector or XPath");
  return (
    <button type="button" class="button quiet" aria-expanded={isOpen} onClick={onToggle}>
      By selector
    </button>
  );
}

interface Props {
  page?: number;
  editing: Editing;
  /** Told what to show in the page in place of the fields' values, or nothing. */
  onMarks: (marks?: Mark[]) => void;
  onClose: () => void;
}

export function SelectorBox({ page, editing, onMarks, onClose }: Props) {
  const { pageSet } = usePageSet();
  const names = useContext(FieldNames);
  const [selector, setSelector] = useState("");
  const [field, setField] = useState("");
  const [outcome, setOutcome] = useState<Message>();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const { matches, error } = useMatches(page, selector.trim());
  const name = field.trim();

  const colour = colourOf([...names, name], name);
  const marks = useMemo(
    () => matches?.values.map(({ span }, n) => ({ ...span, id: `#${n}`, colour, label: "match" })),
    [matches, colour],
  );
  useEffect(() => {
    onMarks(marks);
    return () => onMarks(undefined);
  }, [marks]);

  const [label, isBusy] = useAction(
    () =>
      editing.change(async ({ revision }) => {
        const body = { selector, field: name, page, revision };
        const address = "/api/v1/page-sets/{id}/draft/selectors/";
        const answer = await data(http.POST(address, { ...at(pageSet.id), body }));
        setOutcome(outcomeOf(name, answer));
        setSelector("");
        setField("");
        input.current?.focus();
        return answer.draft;
      }),
    (failure) => setOutcome({ text: messageOf(failure), tone: "bad" }),
  );

  const message = outcome ?? (error ? { text: error, tone: "bad" } : describe(matches));
  return (
    <form
      class="bar selector-box"
      aria-label="Label by selector"
      onKeyDown={(event) => event.key === "Escape" && onClose()}
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy) label();
      }}
    >
      <input
        ref={input}
        class="selector"
        required
        aria-label="CSS selector or XPath"
        placeholder="h3 a::attr(href) or //h1"
        spellcheck={false}
        autocomplete="off"
        maxLength={1000}
        value={selector}
        onInput={(event) => {
          setSelector(event.currentTarget.value);
          setOutcome(undefined);
        }}
      />
      <input
        required
        aria-label="Field"
        placeholder="field"
        list="selector-fields"
        autocomplete="off"
        value={field}
        onInput={(event) => setField(event.currentTarget.value)}
      />
      <datalist id="selector-fields">
        {names.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <button type="submit" class="button primary" disabled={isBusy}>
        {own(editing.labels, name)?.length ? "Relabel" : "Label"}
      </button>
      <IconButton icon="close" label="Close the selector" onClick={onClose} />
      <p class={`hint ${message.tone ?? ""}`} role="status" title={message.text}>
        {isBusy ? "Learning from the matches…" : message.text}
      </p>
    </form>
  );
}

/** Asked for when the typing pauses. An answer that was overtaken is dropped. */
function useMatches(page: number | undefined, selector: string) {
  const [found, setFound] = useState<{ matches?: Matches; error?: string }>({});
  useEffect(() => {
    if (!page || !selector) return setFound({});
    let isLatest = true;
    const timer = setTimeout(async () => {
      const answer = await data(http.GET("/api/v1/pages/{id}/matches/", asking(page, { selector })))
        .then((matches) => ({ matches }))
        .catch((failure) => ({ error: messageOf(failure) }));
      if (isLatest) setFound(answer);
    }, PAUSE_MS);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [page, selector]);
  return found.matches && found.matches.page !== page ? {} : found;
}

function describe(matches?: Matches): Message {
  if (!matches) return { text: "Paste a selector of your scraper. Its matches teach the field." };
  const { values, blank_count } = matches;
  if (values.length) {
    const quoted = values.slice(0, QUOTED).map(({ text }) => legible(text));
    return { text: `${count(values.length, "value")}: ${quoted.join(" · ")}` };
  }
  if (!blank_count) return { text: "Nothing matches in this page." };
  return { text: "Its matches have no text. Add an attribute, such as ::attr(src)." };
}

function outcomeOf(field: string, { page_count, differing_pages }: Schemas["Selected"]): Message {
  const same = `${page_count - differing_pages.length} of ${count(page_count, "page")}`;
  const text = `${field} gives the selector's values on ${same} tried.`;
  if (!differing_pages.length) return { text, tone: "good" };
  return { text: `${text} Look at ${differing_pages.join(", ")}.`, tone: "bad" };
}
