/**
 * Pointing at a value, a group, a chip or a cell lights up the other three.
 *
 * An element joins in with `data-groups` (names, separated by spaces) and, if it is one value,
 * `data-place`. The light is an attribute set directly, so thousands of chips do not render again.
 */
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

export interface Spot {
  groups: string[];
  /** One value of those groups. Without it, all their values are meant. */
  place?: string;
}

export function placeOf(page: number, start: number): string {
  return `${page}:${start}`;
}

interface Controls {
  hover: (spot: Spot | null) => void;
  select: (spot: Spot | null) => void;
}

const Lit = createContext<Spot | null>(null);
const Selected = createContext<Spot | null>(null);
const SpotControls = createContext<Controls>({ hover() {}, select() {} });

export const useLitSpot = () => useContext(Lit);
export const useSelectedSpot = () => useContext(Selected);
export const useSpotControls = () => useContext(SpotControls);

export function elementsOf(root: Element, spot: Spot): HTMLElement[] {
  if (!spot.groups.length) return [];
  const selector = spot.groups.map((group) => `[data-groups~="${CSS.escape(group)}"]`).join();
  return [...root.querySelectorAll<HTMLElement>(selector)].filter(
    ({ dataset }) => !spot.place || !dataset.place || dataset.place === spot.place,
  );
}

function spotAt(event: Event): Spot | null {
  const data = (event.target as Element).closest<HTMLElement>("[data-groups]")?.dataset;
  return data?.groups ? { groups: data.groups.split(" "), place: data.place } : null;
}

export function Spotlight({ children }: { children: ComponentChildren }) {
  const [hovered, hover] = useState<Spot | null>(null);
  const [selected, select] = useState<Spot | null>(null);
  const controls = useMemo(() => ({ hover, select }), []);
  const root = useRef<HTMLDivElement>(null);
  const lit = hovered ?? selected;

  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (type: string, listener: (event: Event) => void) =>
      root.current?.addEventListener(type, listener, { signal: listening.signal });
    on("pointerover", (event) => hover(spotAt(event)));
    on("pointerleave", () => hover(null));
    on("focusin", (event) => hover(spotAt(event)));
    on("click", (event) => select((before) => spotAt(event) ?? before));
    return () => listening.abort();
  }, []);

  useEffect(() => {
    const within = root.current;
    if (!within || !lit) return;
    const light = () => {
      for (const element of elementsOf(within, lit)) element.toggleAttribute("data-lit", true);
    };
    light();
    // A label draws the table again while its group is still lit.
    const watcher = new MutationObserver(light);
    watcher.observe(within, { childList: true, subtree: true });
    return () => {
      watcher.disconnect();
      for (const element of within.querySelectorAll("[data-lit]"))
        element.removeAttribute("data-lit");
    };
  }, [lit]);

  return (
    <SpotControls.Provider value={controls}>
      <Selected.Provider value={selected}>
        <Lit.Provider value={lit}>
          <div ref={root} class="pane fill">
            {children}
          </div>
        </Lit.Provider>
      </Selected.Provider>
    </SpotControls.Provider>
  );
}

/** A ref for a scrolling pane that keeps the selection in view. */
export function useFollowSelection<Pane extends HTMLElement>() {
  const pane = useRef<Pane>(null);
  const selected = useSelectedSpot();
  useEffect(() => {
    if (!pane.current || !selected || pane.current.matches(":hover")) return;
    elementsOf(pane.current, selected)[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected]);
  return pane;
}
