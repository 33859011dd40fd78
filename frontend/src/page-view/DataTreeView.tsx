import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { count, legible, number } from "../kit/format";
import { Icon } from "../kit/Icon";
import { DataTree } from "./data-tree";
import type { DataLine, Mark, PageViewProps } from "./types";

/** As in the style sheet. */
const LINE_HEIGHT = 22;
const INDENT = 14;
const SPARE_LINES = 15;
/** More of a value than this does not fit on a line. */
const LETTERS_SHOWN = 300;
const KEYS = "↑↓ line · ←→ fold · Enter picks";

interface Props extends Omit<PageViewProps, "previewUrl" | "source" | "mode"> {
  lines: readonly DataLine[];
}

/** The page's data as a tree. Only the lines in sight exist. Give each page a `key` of its own. */
export function DataTreeView({
  lines,
  marks,
  activeIds,
  scrollTo,
  onGoal,
  onHover,
  onPick,
}: Props) {
  const tree = useMemo(() => new DataTree(lines), [lines]);
  const box = useRef<HTMLDivElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const id = useId();
  const [folded, setFolded] = useState(() => tree.largeBlocks());
  const [query, setQuery] = useState("");
  const [cursor, setCursor] = useState(0);
  const [scrolled, setScrolled] = useState(0);
  const matches = useMemo(() => (query.trim() ? tree.matches(query) : undefined), [tree, query]);
  const rows = useMemo(() => tree.rows(folded, matches), [tree, folded, matches]);
  const row = useMemo(() => rows.indexOf(cursor), [rows, cursor]);

  /** A field's mark comes before a group's. */
  function markOf({ span }: DataLine): Mark | undefined {
    return span
      ? marks.find(({ start, end }) => span.start <= start && end <= span.end)
      : undefined;
  }

  function goTo(index: number) {
    const above = new Set(tree.ancestors(index));
    setFolded((before) => new Set([...before].filter((each) => !above.has(each))));
    setCursor(index);
  }

  useEffect(() => {
    if (!scrollTo) return;
    const index = tree.lineAt(scrollTo);
    onGoal?.(index >= 0);
    const here = lines[cursor]?.span;
    if (index < 0 || here?.start === lines[index]?.span?.start) return;
    setQuery("");
    goTo(index);
  }, [scrollTo]);

  useLayoutEffect(() => {
    setFolded(matches ? new Set() : tree.largeBlocks());
    goTo(matches?.[0] ?? cursor);
  }, [matches]);

  useLayoutEffect(() => {
    if (!box.current || row < 0) return;
    const { scrollTop, clientHeight } = box.current;
    const top = row * LINE_HEIGHT;
    const away = Math.max(scrollTop - top, top + LINE_HEIGHT - scrollTop - clientHeight);
    if (away > LINE_HEIGHT) box.current.scrollTop = top - clientHeight / 3;
    else if (away > 0) box.current.scrollTop += top < scrollTop ? -away : away;
    setScrolled(box.current.scrollTop);
  }, [cursor, row]);

  function toggle(index: number) {
    const next = new Set(folded);
    if (!next.delete(index)) next.add(index);
    setFolded(next);
  }

  function press(index: number) {
    const line = lines[index];
    const rect = document
      .getElementById(`${id}-${index}`)
      ?.lastElementChild?.getBoundingClientRect();
    setCursor(index);
    if (!line?.span) return toggle(index);
    if (!rect) return;
    const choice = { ...line.span, text: line.text, kind: "text" as const, label: line.key };
    onPick?.({ ...choice, markId: markOf(line)?.id ?? null, rect, alternatives: [] });
  }

  function onKeyDown(event: KeyboardEvent) {
    const toRow = (to: number) => setCursor(rows[Math.min(Math.max(to, 0), rows.length - 1)] ?? 0);
    const screenful = Math.floor((box.current?.clientHeight ?? 0) / LINE_HEIGHT);
    const isOpen = tree.size(cursor) > 0 && !folded.has(cursor);
    const action = {
      ArrowDown: () => toRow(row + 1),
      ArrowUp: () => toRow(row - 1),
      PageDown: () => toRow(row + screenful),
      PageUp: () => toRow(row - screenful),
      Home: () => toRow(0),
      End: () => toRow(rows.length),
      ArrowRight: () => (folded.has(cursor) ? toggle(cursor) : isOpen && toRow(row + 1)),
      ArrowLeft: () => (isOpen ? toggle(cursor) : setCursor(tree.ancestors(cursor)[0] ?? cursor)),
      Enter: () => row >= 0 && press(cursor),
      "/": () => search.current?.focus(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  function onSearchKey(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) goTo(matches?.at((matches.indexOf(cursor) + step) % matches.length) ?? cursor);
    else if (event.key === "Enter" || event.key === "Escape") {
      if (event.key === "Escape") setQuery("");
      box.current?.focus();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  if (!lines.length) {
    return (
      <p class="page-view-message">
        This page holds no data: no JSON-LD, microdata, <code>meta</code> values or script's state.
      </p>
    );
  }
  const first = Math.max(Math.floor(scrolled / LINE_HEIGHT) - SPARE_LINES, 0);
  const drawn = rows.slice(first, first + Math.ceil(innerHeight / LINE_HEIGHT) + 2 * SPARE_LINES);
  return (
    <div class="page-view">
      <div class="page-view-bar">
        <input
          ref={search}
          type="search"
          aria-label="Find in the data"
          placeholder="Find a key or value  /"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={onSearchKey}
        />
        <span class="page-view-count" aria-live="polite">
          {matches && (matches.length ? `${number(matches.length)} found  ↑↓ Enter` : "Not found")}
        </span>
        <span class="page-view-keys">{KEYS}</span>
      </div>
      <div
        ref={box}
        class="page-view-stage page-view-data"
        role="tree"
        aria-label="The page's data"
        aria-activedescendant={drawn.includes(cursor) ? `${id}-${cursor}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
        onMouseLeave={() => onHover?.(null)}
      >
        <div style={{ height: `${rows.length * LINE_HEIGHT}px` }}>
          {drawn.map((index, offset) => {
            const line = lines[index] as DataLine;
            const mark = markOf(line);
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: The tree has the focus and the keys.
              <div
                key={index}
                id={`${id}-${index}`}
                class="data-line"
                role="treeitem"
                aria-level={line.depth + 1}
                aria-expanded={line.span ? undefined : !folded.has(index)}
                aria-selected={index === cursor}
                style={{
                  top: `${(first + offset) * LINE_HEIGHT}px`,
                  paddingLeft: `${(line.depth + 2) * INDENT}px`,
                }}
                onClick={() => press(index)}
                onMouseEnter={() => onHover?.(mark?.id ?? null)}
              >
                {!line.span && <Icon name={folded.has(index) ? "right" : "down"} size={12} />}
                <span class="page-view-name clip">{legible(line.key)}</span>
                {folded.has(index) && <span class="muted">{count(tree.size(index), "line")}</span>}
                {line.span && (
                  <Value
                    line={line}
                    mark={mark}
                    isActive={!!mark && !!activeIds?.includes(mark.id)}
                  />
                )}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

function Value({ line, mark, isActive }: { line: DataLine; mark?: Mark; isActive: boolean }) {
  const text = legible(line.text.slice(0, LETTERS_SHOWN));
  if (!mark) return <span class="clip">{text}</span>;
  const looks = `${isActive ? " active" : ""}${mark.isDoubted ? " doubted" : ""}`;
  return (
    <span class={`row clip tinted${looks}`} style={{ "--field": mark.colour }}>
      {mark.label && <span class="field-tag">{mark.label}</span>}
      <mark class="clip">{text}</mark>
    </span>
  );
}
