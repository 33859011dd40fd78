/** A stretch of the page's source, in code points, as the API counts them. */
export interface Span {
  start: number;
  end: number;
}

export interface Mark extends Span {
  /** Several marks may share an id, and are then active together. */
  id: string;
  /** As "#rrggbb". */
  colour: string;
  label: string;
  /** It is then underlined with a wave, and the first of its label is always named. */
  isDoubted?: boolean;
}

export type PickKind = "text" | "selection" | "link" | "image" | "attribute";

export interface Choice extends Span {
  /** What a reader sees, or an attribute's decoded value. */
  text: string;
  kind: PickKind;
  /** What this is, for a menu: "Text", "Whole <h1>", "Link address", 'data-id="…"'. */
  label: string;
}

export interface PagePick extends Choice {
  /** The smallest mark at the place that was picked. */
  markId: string | null;
  /** Where the pick stands in the window, to place a menu beside it. */
  rect: DOMRect;
  /** Other values that the user may have meant. */
  alternatives: Choice[];
}

export interface PageViewProps {
  previewUrl: string;
  source: string;
  mode: "rendered" | "source";
  marks: readonly Mark[];
  /** Marks to stress, and whose labels to show. */
  activeIds?: readonly string[];
  /** Brought into view whenever it changes. If the page hides it, "Show hidden" turns on. */
  scrollTo?: Span | null;
  /** False leaves "Show hidden" alone. */
  revealsGoal?: boolean;
  /** Without `revealsGoal`: says that `scrollTo` is out of sight, and offers to show it. */
  offersGoal?: boolean;
  /** Told whether the view has `scrollTo` at all: the rendered page has no script's data. */
  onGoal?: (isThere: boolean) => void;
  onHover?: (markId: string | null) => void;
  onPick?: (pick: PagePick) => void;
}

/** A line of the page's data, as a tree in pre-order. One without a span heads others. */
export interface DataLine {
  depth: number;
  key: string;
  text: string;
  span: Span | null;
}
