/** Reads the stamps that the server put in a preview (studio/formats/preview/stamps.py). */
import { advance, collapse, type Run, type Segment } from "./reading";
import { partsWords } from "./surface";
import type { Span } from "./types";

/** A text, or else the address or the class of an element that has nothing in it to point at. */
export interface NodeSegment extends Segment {
  node: Text | Element;
}

export interface AttributeValue extends Span {
  element: Element;
  name: string;
  text: string;
  /** The text before its white space is collapsed. */
  spelling: string;
}

// A frame has classes of its own, so `instanceof` does not work on its nodes.
export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;
export const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;

function runsOf(stamp: string, data: string): Run[] {
  const numbers = stamp.split(",").map(Number);
  const runs: Run[] = [];
  while (runs.length * 3 < numbers.length) {
    const [length = 0, start = 0, end = 0] = numbers.slice(runs.length * 3, runs.length * 3 + 3);
    const from = runs.at(-1)?.to ?? 0;
    runs.push({
      from,
      to: advance(data, from, length),
      start,
      end,
      copied: length === end - start,
    });
  }
  return runs;
}

function valuesOf(element: Element, slice: (span: Span) => string): AttributeValue[] {
  const stamp = element.getAttribute("data-trinity");
  const listed: [string, number, number, string?][] = stamp ? JSON.parse(stamp) : [];
  return listed.map(([name, start, end, spelling = slice({ start, end })]) => ({
    element,
    name,
    start,
    end,
    spelling,
    text: collapse(spelling),
  }));
}

const IMAGE_NAMES = ["#image", "src", "#largest"];

function standIn(element: Element, values: AttributeValue[], names: string[]): NodeSegment | null {
  const named = (name: string) => values.find((value) => value.name === name && value.text);
  const value = names.map(named).find(Boolean);
  if (!value) return null;
  const { text, name, start, end } = value;
  const runs = [{ from: 0, to: text.length, start, end, copied: false }];
  return { node: element, data: text, attribute: name, spaced: false, runs };
}

export function readStamps(root: Element, slice: (span: Span) => string) {
  const segments: NodeSegment[] = [];
  const values = new Map<Element, AttributeValue[]>();
  let spaced = false;
  let veils = 0;

  function readText(node: Text) {
    const stamp = node.previousSibling;
    if (stamp?.nodeType !== Node.COMMENT_NODE) {
      spaced = true; // Only white space goes unstamped.
      return;
    }
    const attribute = node.parentElement?.getAttribute("data-trinity-attribute") ?? null;
    const runs = runsOf(stamp.nodeValue ?? "", node.data);
    segments.push({ node, data: node.data, attribute, spaced, runs, veils });
    spaced = false;
  }

  function readElement(element: Element) {
    const own = valuesOf(element, slice);
    if (own.length) values.set(element, own);
    if (element.localName === "svg") return; // The text of a drawing is no part of a value.
    const before = segments.length;
    const isBlock = partsWords(element.localName) || element.hasAttribute("data-trinity-break");
    const veil = Number(element.hasAttribute("data-trinity-aside"));
    spaced ||= isBlock;
    veils += veil;
    for (let child = element.firstChild; child; child = child.nextSibling) {
      if (isText(child)) readText(child);
      else if (isElement(child)) readElement(child);
    }
    veils -= veil;
    spaced ||= isBlock;
    if (!own.length) return;
    // An address says more than the classes of the icons inside. A class is the last resort.
    const isEmpty = segments.slice(before).every(({ attribute }) => attribute === "class");
    const names =
      element.localName === "img"
        ? [...IMAGE_NAMES, ...own.map(({ name }) => name)]
        : ["href", "#address", ...(segments.length === before ? ["class"] : [])];
    const segment = isEmpty && standIn(element, own, names);
    if (segment) segments.splice(before, segments.length, segment);
  }

  readElement(root);
  return { segments, values };
}
