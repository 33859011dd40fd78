import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { legible } from "../kit/format";
import { nextValue, nextWord, resize } from "./cursor";
import { Finder } from "./Finder";
import { Labels } from "./Labels";
import { type Layer, type Look, RANKS } from "./painter";
import { markAt, pickOf } from "./picks";
import { RenderedView } from "./RenderedView";
import type { Stretch } from "./reading";
import { SourceView } from "./SourceView";
import { SourceText } from "./source-text";
import type { Surface } from "./surface";
import type { Mark, PageViewProps, Span } from "./types";
import { usePointer } from "./usePointer";
import "./page-view.css";

const POINTER_COLOUR = "#2456c9";
const KEYS = "↑↓ value · ←→ word · Shift+←→ extend · Enter picks";

function usePaint(surface: Surface | null, look: Look, marks: readonly (Span | Mark)[]) {
  useLayoutEffect(() => {
    const layers = new Map<string, Layer & { spans: Span[] }>();
    for (const mark of marks) {
      const colour = "colour" in mark ? mark.colour : POINTER_COLOUR;
      if (!layers.has(colour)) layers.set(colour, { look, colour, spans: [] });
      layers.get(colour)?.spans.push(mark);
    }
    surface?.paint(RANKS[look], [...layers.values()]);
  }, [surface, look, marks]);
}

function useValues(surface: Surface | null, stretch: Stretch | null | undefined) {
  return useMemo(() => {
    const value = stretch && surface?.reading.value(stretch);
    return value ? [value] : [];
  }, [surface, stretch]);
}

/** An uploaded page, rendered or as source, with values marked in it and picked from it. */
export function PageView(props: PageViewProps) {
  const {
    previewUrl,
    mode,
    marks,
    activeIds,
    scrollTo,
    revealsGoal = true,
    onGoal,
    onHover,
    onPick,
  } = props;
  const source = useMemo(() => new SourceText(props.source), [props.source]);
  const stage = useRef<HTMLDivElement>(null);
  const findInput = useRef<HTMLInputElement>(null);
  const [surface, setSurface] = useState<Surface | null>(null);
  const [revealed, setRevealed] = useState(false);
  const [cursor, setCursor] = useState<Stretch | null>(null);
  const [goal, setGoal] = useState<Span | null>(null);
  /** The last pick, from which the arrow keys go on. */
  const picked = useRef<Stretch | null>(null);

  function pick(stretch: Stretch, kind: "text" | "selection", offset?: number) {
    const result = surface && pickOf(surface, marks, stretch, kind, offset);
    picked.current = stretch;
    if (result) onPick?.(result);
  }

  const over = usePointer(surface, {
    marks,
    onHover: (id) => onHover?.(id),
    onPick: (...picking) => {
      setCursor(null);
      pick(...picking);
    },
  });
  const atCursor = useValues(surface, cursor);
  const cursorMark = useMemo(
    () => surface && cursor && markAt(surface, marks, cursor.from),
    [surface, marks, cursor],
  );
  const pointedMark = over?.mark ?? cursorMark;
  const active = useMemo(() => {
    const ids = new Set(activeIds);
    return [...(pointedMark ? [pointedMark] : []), ...marks.filter(({ id }) => ids.has(id))];
  }, [marks, activeIds, pointedMark]);

  const doubted = useMemo(() => marks.filter((mark) => mark.isDoubted), [marks]);
  // A label on each value of a doubted list would cover it.
  const named = useMemo(() => {
    const firsts = new Map([...doubted].reverse().map((mark) => [mark.label, mark]));
    return [...active, ...firsts.values()];
  }, [active, doubted]);

  usePaint(surface, "mark", marks);
  usePaint(surface, "doubt", doubted);
  usePaint(surface, "hover", useValues(surface, over?.stretch));
  usePaint(surface, "active", active);
  usePaint(surface, "cursor", atCursor);

  useLayoutEffect(() => {
    setCursor(null);
    picked.current = null;
  }, [surface]);
  useLayoutEffect(() => setGoal(scrollTo ?? null), [previewUrl, scrollTo?.start, scrollTo?.end]);
  useEffect(() => {
    if (goal && (revealsGoal || goal !== scrollTo) && surface?.isHidden(goal)) setRevealed(true);
    if (surface && goal && goal.start === scrollTo?.start) onGoal?.(surface.has(goal));
  }, [surface, goal]);
  useEffect(() => {
    if (goal) surface?.scrollTo(goal);
  }, [surface, goal, revealed]);

  const isGoalHidden = useMemo(() => goal && surface?.isHidden(goal), [surface, goal]);

  function moveTo(stretch: Stretch | null) {
    if (!surface) return;
    setCursor(stretch);
    if (stretch) setGoal(surface.reading.value(stretch));
    onHover?.((stretch && markAt(surface, marks, stretch.from)?.id) ?? null);
  }

  /** Whether the key was one of the view's own. */
  function handleKey({ key, shiftKey }: KeyboardEvent, surface: Surface): boolean {
    const { reading } = surface;
    const isShown = (stretch: Stretch) => {
      const value = reading.value(stretch);
      return value !== null && surface.isShown(value);
    };
    if (key === "/") findInput.current?.focus();
    else if (key === "ArrowDown" || key === "ArrowUp") {
      const from = cursor ?? picked.current;
      // Most of what has only a class to offer is an icon.
      const isStop = (next: Stretch) => reading.value(next)?.attribute !== "class" && isShown(next);
      moveTo(nextValue(reading, from, key === "ArrowDown" ? 1 : -1, isStop) ?? cursor);
    } else if (!cursor) return false;
    else if (key === "ArrowRight" || key === "ArrowLeft") {
      const next = (shiftKey ? resize : nextWord)(reading, cursor, key === "ArrowRight" ? 1 : -1);
      if (next && isShown(next)) moveTo(next);
    } else if (key === "Enter") {
      const segment = reading.segments[reading.indexAt(cursor.from)];
      const whole = segment && reading.whole(segment);
      pick(cursor, whole?.from === cursor.from && whole.to === cursor.to ? "text" : "selection");
    } else if (key === "Escape") moveTo(null);
    else return false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey || !surface) return;
    if (!handleKey(event, surface)) return;
    event.preventDefault();
    // Escape also closes what the studio has opened over the page.
    if (event.key !== "Escape") event.stopPropagation();
  }

  return (
    <div class="page-view">
      <div class="page-view-bar">
        <Finder
          surface={surface}
          inputRef={findInput}
          onMatch={moveTo}
          onDone={() => stage.current?.focus()}
        />
        <span class="page-view-keys">{KEYS}</span>
        {mode === "rendered" && (
          <label title="Drop the page's own styles, and list the values in its head">
            <input type="checkbox" checked={revealed} onChange={() => setRevealed(!revealed)} />
            Show hidden
          </label>
        )}
      </div>
      <div
        class="page-view-stage"
        ref={stage}
        role="application"
        aria-label="Page"
        aria-description={KEYS}
        tabIndex={0}
        aria-busy={!surface}
        onKeyDown={onKeyDown}
      >
        {mode === "rendered" ? (
          <RenderedView
            key={previewUrl}
            url={previewUrl}
            source={source}
            revealed={revealed}
            onSurface={setSurface}
          />
        ) : (
          <SourceView source={source} onSurface={setSurface} />
        )}
        {surface && <Labels surface={surface} marks={named} all={marks} revealed={revealed} />}
      </div>
      {props.offersGoal && isGoalHidden && !revealed && (
        <p class="page-offer" role="status">
          The page hides this value.{" "}
          <button type="button" class="link" onClick={() => setRevealed(true)}>
            Show it
          </button>
        </p>
      )}
      <span class="page-view-spoken" aria-live="polite">
        {legible(atCursor[0]?.text ?? "")} {cursorMark?.label}
      </span>
    </div>
  );
}
