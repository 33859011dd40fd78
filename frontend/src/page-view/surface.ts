import type { Layer } from "./painter";
import type { Reading, Stretch } from "./reading";
import type { Choice, PickKind, Span } from "./types";

/** What stands at a point of the screen. */
export interface Hit {
  /** The value that a click there picks. */
  stretch: Stretch;
  /** The character under the pointer, as an offset of the reading. */
  offset: number;
}

/** One way of showing a page. Rectangles are in the coordinates of the studio's window. */
export interface Surface {
  readonly reading: Reading;
  /** Where pointer events arrive. */
  readonly root: Document | HTMLElement;
  hit(event: MouseEvent): Hit | null;
  selection(): Stretch | null;
  /** The values that hold the one at an offset of the reading, or belong to it, nearest first. */
  around(offset: number): Choice[];
  /** Whether the view has the span at all, be it hidden. */
  has(span: Span): boolean;
  isShown(span: Span): boolean;
  /** Whether a span is in the page but out of sight until "Show hidden" is on. */
  isHidden(span: Span): boolean;
  rect(span: Span): DOMRect | null;
  scrollTo(span: Span): void;
  /** Replace the layers of one group. Those of a higher `rank` are painted on top. */
  paint(rank: number, layers: Layer[]): void;
}

const NAMED: Record<string, [PickKind, string]> = {
  href: ["link", "Link address"],
  src: ["image", "Image address"],
  "#image": ["image", "Image address"],
  "#largest": ["image", "Largest image"],
  "#smallest": ["image", "Smallest image"],
  "#address": ["image", "Image in the style"],
  class: ["attribute", "Class"],
  alt: ["attribute", "Image description"],
};

export function attributeChoice(name: string, span: Span, text: string): Choice {
  const [kind, label] = (Object.hasOwn(NAMED, name) && NAMED[name]) || ["attribute", `${name}="…"`];
  return { start: span.start, end: span.end, text, kind, label };
}

export function choiceOf(
  reading: Reading,
  stretch: Stretch,
  kind: PickKind,
  label: string,
): Choice | null {
  const value = reading.value(stretch);
  if (!value) return null;
  const { attribute, ...rest } = value;
  if (attribute && kind === "text") return attributeChoice(attribute, value, value.text);
  return { ...rest, kind, label };
}

/** The engine's `INLINE` and `UNSEEN` (studio/engine/page/text.py); a test keeps them alike. */
const JOINING = `a abbr acronym b bdi bdo big blink cite code data del dfn em font i iframe img ins
  kbd label mark nobr noembed noframes output picture q rb rp rt rtc ruby s samp script slot small
  span strike strong style sub sup svg template time tt u var wbr`;
const JOINING_TAGS = new Set(JOINING.split(/\s+/));

/** Whether a tag parts the words on either side of it. */
export const partsWords = (tag: string) => !JOINING_TAGS.has(tag) && !tag.includes("-");
