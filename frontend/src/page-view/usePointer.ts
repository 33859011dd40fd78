import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { markAt } from "./picks";
import type { Stretch } from "./reading";
import type { Surface } from "./surface";
import type { Mark } from "./types";

/** A press that moves further than this, in pixels, is a drag. */
const CLICK_SLACK = 4;

interface Handlers {
  marks: readonly Mark[];
  onHover: (markId: string | null) => void;
  onPick: (stretch: Stretch, kind: "text" | "selection", offset?: number) => void;
}

/** Follows the mouse over a surface, and gives the value and the mark under it. */
export function usePointer(surface: Surface | null, handlers: Handlers) {
  const [over, setOver] = useState<{ stretch: Stretch; mark: Mark | null } | null>(null);
  const latest = useRef(handlers);
  latest.current = handlers;

  useLayoutEffect(() => {
    if (!surface) return;
    let pressed: MouseEvent | null = null;
    let current: typeof over = null;

    function hover(event: MouseEvent | null) {
      const hit = event && !event.buttons ? surface?.hit(event) : null;
      const mark = surface && hit ? markAt(surface, latest.current.marks, hit.offset) : null;
      if (hit?.stretch.from === current?.stretch.from && mark === (current?.mark ?? null)) return;
      if (mark?.id !== current?.mark?.id) latest.current.onHover(mark?.id ?? null);
      current = hit ? { stretch: hit.stretch, mark } : null;
      setOver(current);
    }

    function release(event: MouseEvent) {
      if (!pressed || !surface) return;
      const moved = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
      const selects = moved > CLICK_SLACK || event.detail > 1 || event.shiftKey;
      pressed = null;
      const selection = selects && surface.selection();
      if (selection) return latest.current.onPick(selection, "selection");
      const hit = moved <= CLICK_SLACK && surface.hit(event);
      if (hit) latest.current.onPick(hit.stretch, "text", hit.offset);
    }

    const listening = new AbortController();
    const listen = (target: EventTarget, type: string, handle: (event: MouseEvent) => void) =>
      target.addEventListener(type, handle as EventListener, { signal: listening.signal });
    const { root } = surface;
    listen(root, "mousemove", hover);
    listen("documentElement" in root ? root.documentElement : root, "mouseleave", () =>
      hover(null),
    );
    listen(root, "mousedown", (event) => {
      pressed = event.button === 0 ? event : null;
    });
    // A drag may end outside the view.
    listen(root.ownerDocument ?? root, "mouseup", release);
    return () => {
      listening.abort();
      hover(null);
    };
  }, [surface]);

  return over;
}
