import { useEffect, useRef, useState } from "preact/hooks";
import type { Surface } from "./surface";
import type { Mark } from "./types";

/** More labels than this would cover the page. */
const MOST_LABELS = 40;
const LABEL_HEIGHT = 16;

interface Placed {
  mark: Mark;
  left: number;
  top: number;
}

function place(surface: Surface, marks: readonly Mark[], box: DOMRect): Placed[] {
  const placed = new Map<string, Placed>();
  for (const mark of marks) {
    const rect = mark.label ? surface.rect(mark) : null;
    if (!rect || rect.bottom < box.top || rect.top > box.bottom || rect.left > box.right) continue;
    if (!surface.isShown(mark)) continue;
    const above = rect.top - box.top - LABEL_HEIGHT;
    const top = above >= 0 ? above : rect.bottom - box.top;
    placed.set(`${rect.left} ${top}`, { mark, left: Math.max(rect.left - box.left, 0), top });
    if (placed.size === MOST_LABELS) break;
  }
  return [...placed.values()];
}

interface Props {
  surface: Surface;
  marks: readonly Mark[];
  /** Revealing moves everything. */
  revealed: boolean;
}

/** Names marks, so that colour is not all that tells them apart. */
export function Labels({ surface, marks, revealed }: Props) {
  const layer = useRef<HTMLDivElement>(null);
  const [placed, setPlaced] = useState<Placed[]>([]);

  useEffect(() => {
    const box = layer.current;
    if (!box) return;
    let frame = 0;
    const update = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() =>
        setPlaced(place(surface, marks, box.getBoundingClientRect())),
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
  }, [surface, marks, revealed]);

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
