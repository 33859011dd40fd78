import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Surface } from "./surface";
import type { Mark } from "./types";

/** More labels than this would cover the page. */
const MOST_LABELS = 40;
const LABEL_HEIGHT = 16;
/** Enough for a letter of a label, and for its padding. Labels are placed before they are drawn. */
const LETTER_WIDTH = 7;
const LABEL_PADDING = 14;
const GAP = 4;
/** A label keeps clear of this many marks on either side of its own. Measuring all would be slow. */
const NEIGHBOURS = 4;

interface Placed {
  mark: Mark;
  left: number;
  top: number;
}

/** Above the value, or else after it or below it: the first place that hides no other value. */
function spotFor(rect: DOMRect, width: number, others: DOMRect[], box: DOMRect) {
  const above = { x: rect.left, y: rect.top - LABEL_HEIGHT };
  const after = { x: rect.right + GAP, y: rect.top };
  const below = { x: rect.left, y: rect.bottom };
  const isFree = ({ x, y }: typeof above) =>
    y >= box.top &&
    x + width <= box.right &&
    !others.some(
      (other) =>
        x < other.right &&
        other.left < x + width &&
        y < other.bottom &&
        other.top < y + LABEL_HEIGHT,
    );
  return [above, after, below].find(isFree) ?? (above.y >= box.top ? above : below);
}

/** An attribute's mark has its element's box, which may lie all around the value. */
const holds = (outer: DOMRect, inner: DOMRect) =>
  outer.left <= inner.left &&
  inner.right <= outer.right &&
  outer.top <= inner.top &&
  inner.bottom <= outer.bottom;

function neighbours(inOrder: readonly Mark[], mark: Mark): Mark[] {
  const at = inOrder.findLastIndex(({ start }) => start <= mark.start);
  return inOrder
    .slice(Math.max(at - NEIGHBOURS, 0), at + NEIGHBOURS + 1)
    .filter(({ start, end }) => end <= mark.start || mark.end <= start);
}

function place(
  surface: Surface,
  marks: readonly Mark[],
  inOrder: readonly Mark[],
  box: DOMRect,
): Placed[] {
  const placed = new Map<string, Placed>();
  const said = new Set<string>(); // Once is enough for all the values of a list.
  for (const mark of marks) {
    const rect = mark.label && !said.has(mark.label) ? surface.rect(mark) : null;
    if (!rect || rect.bottom < box.top || rect.top > box.bottom || rect.left > box.right) continue;
    if (!surface.isShown(mark)) continue;
    const others = neighbours(inOrder, mark)
      .flatMap((other) => surface.rect(other) ?? [])
      .filter((other) => !holds(other, rect));
    const width = (mark.label?.length ?? 0) * LETTER_WIDTH + LABEL_PADDING;
    const { x, y } = spotFor(rect, width, others, box);
    placed.set(`${x} ${y}`, { mark, left: Math.max(x - box.left, 0), top: y - box.top });
    said.add(mark.label);
    if (placed.size === MOST_LABELS) break;
  }
  return [...placed.values()];
}

interface Props {
  surface: Surface;
  marks: readonly Mark[];
  /** Every mark of the page, named or not. */
  all: readonly Mark[];
  /** Revealing moves everything. */
  revealed: boolean;
}

/** Names marks, so that colour is not all that tells them apart. */
export function Labels({ surface, marks, all, revealed }: Props) {
  const layer = useRef<HTMLDivElement>(null);
  const [placed, setPlaced] = useState<Placed[]>([]);
  const inOrder = useMemo(() => all.toSorted((a, b) => a.start - b.start), [all]);

  useEffect(() => {
    const box = layer.current;
    if (!box) return;
    let frame = 0;
    const update = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() =>
        setPlaced(place(surface, marks, inOrder, box.getBoundingClientRect())),
      );
    };
    const observer = new ResizeObserver(update); // It also reports at once.
    observer.observe(box);
    surface.root.addEventListener("scroll", update, true);
    return () => {
      cancelAnimationFrame(frame);
      observer.disconnect();
      surface.root.removeEventListener("scroll", update, true);
    };
  }, [surface, marks, inOrder, revealed]);

  return (
    <div class="page-view-labels" ref={layer} aria-hidden="true">
      {placed.map(({ mark, left, top }) => (
        <span
          key={`${left} ${top}`}
          style={{ left: `${left}px`, top: `${top}px`, borderColor: mark.colour }}
        >
          {mark.label}
        </span>
      ))}
    </div>
  );
}
