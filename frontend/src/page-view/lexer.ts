/** Cuts the source into tinted tokens, and finds the texts and values in it that can be picked. */
import type { Segment } from "./reading";
import type { SourceText } from "./source-text";
import { partsWords } from "./surface";

export type Tint = "text" | "tag" | "name" | "value" | "comment" | "code";

/** A token ends where the next begins. Its offset is in UTF-16 units. */
export interface Token {
  at: number;
  tint: Tint;
}

export interface SourceSegment extends Segment {
  at: number;
}

const MARKUP = /<(?:(!--(?:-?>|.*?(?:--!?>|$))|[!?][^>]*>?)|(\/?)([a-z][^\t\n\f />]*))/gis;
const ATTRIBUTE =
  /[\t\n\f /]*(?:([^\t\n\f />][^\t\n\f />=]*)(?:[\t\n\f ]*=[\t\n\f ]*(?:"([^"]*)"?|'([^']*)'?|([^\t\n\f >]*)))?|>|$)/dy;
const CODE_TAGS = new Set(["script", "style", "xmp", "iframe", "noembed", "noframes"]);
const TEXT_TAGS = new Set(["title", "textarea"]);

/** The parser decodes references. It is never given a tag of the page's. */
const parsed = (html: string) => new DOMParser().parseFromString(html, "text/html").body;
const decodeText = (text: string) =>
  text.includes("&") ? (parsed(`<body>${text.replaceAll("<", "&lt;")}`).textContent ?? "") : text;
const decodeValue = (text: string) =>
  text.includes("&") ? parsed(`<body title="${text.replaceAll('"', "&quot;")}">`).title : text;
const DECODERS: Partial<Record<Tint, Segment["decode"]>> = { text: decodeText, value: decodeValue };

export function lex(source: SourceText) {
  const { text } = source;
  const tokens: Token[] = [];
  const segments: SourceSegment[] = [];
  let spaced = false;

  function add(at: number, to: number, tint: Tint, attribute: string | null = null) {
    if (at >= to) return;
    tokens.push({ at, tint });
    const data = text.slice(at, to);
    if (data.trim()) {
      const span = { start: source.point(at), end: source.point(to) };
      const runs = [{ ...span, from: 0, to: data.length, copied: true }];
      segments.push({ at, data, runs, attribute, spaced, decode: DECODERS[tint] });
    }
    if (!attribute) spaced = !data.trim();
  }

  function readAttributes(from: number): number {
    ATTRIBUTE.lastIndex = from;
    for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
      const [, name, ...values] = match.indices ?? [];
      if (!name) {
        tokens.push({ at: match.index, tint: "tag" });
        return ATTRIBUTE.lastIndex;
      }
      tokens.push({ at: name[0], tint: "name" });
      const value = values.find(Boolean);
      if (value) {
        add(...value, "value", text.slice(...name).toLowerCase());
        tokens.push({ at: value[1], tint: "name" });
      }
    }
    return text.length;
  }

  function readContent(tag: string, from: number): number {
    const closing = new RegExp(`</${tag}[\\t\\n\\f />]|$`, "gi");
    closing.lastIndex = from;
    const to = closing.exec(text)?.index ?? text.length;
    add(from, to, CODE_TAGS.has(tag) ? "code" : "text");
    return to;
  }

  let at = 0;
  while (at < text.length) {
    MARKUP.lastIndex = at;
    const match = MARKUP.exec(text);
    add(at, match?.index ?? text.length, "text");
    if (!match) break;
    const [, comment, slash, name = ""] = match;
    tokens.push({ at: match.index, tint: comment ? "comment" : "tag" });
    at = comment ? MARKUP.lastIndex : readAttributes(MARKUP.lastIndex);
    const tag = name.toLowerCase();
    spaced ||= !comment && partsWords(tag);
    const hasContent = !slash && text[at - 2] !== "/";
    if (hasContent && (CODE_TAGS.has(tag) || TEXT_TAGS.has(tag))) at = readContent(tag, at);
  }
  return { tokens, segments };
}

/** Where each row starts, when lines wrap at `columns`. A wide character takes two of them. */
export function wrap(text: string, columns: number): number[] {
  const firstWide = 0x1100;
  const starts = [0];
  let used = 0;
  for (let at = 0; at < text.length; ) {
    const code = text.codePointAt(at) ?? 0;
    const width = code >= firstWide ? 2 : 1;
    if (code === 10) {
      starts.push(at + 1);
      used = 0;
    } else if (used + width > columns) {
      starts.push(at);
      used = width;
    } else used += width;
    at += code > 0xffff ? 2 : 1;
  }
  return starts;
}
