import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

const MIN_PERCENT = 15;
const MAX_PERCENT = 85;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -5,
  ArrowUp: -5,
  ArrowRight: 5,
  ArrowDown: 5,
};

interface Props {
  /** Names the handle, and the place where its position is remembered. */
  label: string;
  stacked?: boolean;
  initial: number;
  /** The pixels that each pane needs. They hold whatever the handle says, and in a small window. */
  least?: [number, number];
  children: [ComponentChildren, ComponentChildren];
}

/** Two panes with a handle between them. */
export function Split({ label, stacked = false, initial, least = [0, 0], children }: Props) {
  const key = `split:${label}`;
  const [percent, setPercent] = useState(() => Number(localStorage.getItem(key)) || initial);
  const frame = useRef<HTMLDivElement>(null);

  function move(wanted: number) {
    const next = Math.min(MAX_PERCENT, Math.max(MIN_PERCENT, wanted));
    localStorage.setItem(key, String(next));
    setPercent(next);
  }

  function drag(event: PointerEvent) {
    const box = frame.current?.getBoundingClientRect();
    if (!box || !(event.target as Element).hasPointerCapture(event.pointerId)) return;
    const share = stacked
      ? (event.clientY - box.top) / box.height
      : (event.clientX - box.left) / box.width;
    move(share * 100);
  }

  return (
    <div
      ref={frame}
      class={stacked ? "split stacked" : "split"}
      style={{
        "--first": `minmax(min(${least[0]}px, 49%), ${percent}fr)`,
        "--second": `minmax(min(${least[1]}px, 49%), ${100 - percent}fr)`,
      }}
    >
      {children[0]}
      <hr
        class="split-handle"
        tabIndex={0}
        aria-label={label}
        aria-orientation={stacked ? "horizontal" : "vertical"}
        aria-valuenow={Math.round(percent)}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={drag}
        onDblClick={() => move(initial)}
        onKeyDown={(event) => move(percent + (KEY_STEPS[event.key] ?? 0))}
      />
      {children[1]}
    </div>
  );
}
