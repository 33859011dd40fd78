import type { Ref } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { find, MOST_MATCHES } from "./cursor";
import type { Stretch } from "./reading";
import type { Surface } from "./surface";

interface Props {
  surface: Surface | null;
  inputRef: Ref<HTMLInputElement>;
  onMatch: (match: Stretch | null) => void;
  /** The user has done, and the page should have the keys again. */
  onDone: () => void;
}

export function Finder({ surface, inputRef, onMatch, onDone }: Props) {
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);

  /** Matches in sight come first: going to a hidden one changes the whole view. */
  const matches = useMemo(() => {
    if (!surface) return [];
    const all = find(surface.reading, query);
    const isShown = (match: Stretch) => {
      const value = surface.reading.value(match);
      return value !== null && surface.isShown(value);
    };
    const shown = new Set(all.filter(isShown));
    return [...shown, ...all.filter((match) => !shown.has(match))];
  }, [surface, query]);

  useEffect(() => {
    if (query) onMatch(matches[index] ?? null);
  }, [matches, index]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) setIndex((index + step + matches.length) % (matches.length || 1));
    else if (event.key === "Enter" || event.key === "Escape") {
      onMatch((event.key === "Enter" && matches[index]) || null);
      setQuery("");
      onDone();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const total = `${matches.length}${matches.length === MOST_MATCHES ? "+" : ""}`;
  return (
    <>
      <input
        ref={inputRef}
        type="search"
        aria-label="Find in the page"
        placeholder="Find in the page  /"
        value={query}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setIndex(0);
        }}
        onKeyDown={onKeyDown}
      />
      <span class="page-view-count" aria-live="polite">
        {query.trim() && (matches.length ? `${index + 1} of ${total}  ↑↓ Enter` : "Not found")}
      </span>
    </>
  );
}
