import type { ComponentChildren } from "preact";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** Neighbours differ in hue and lightness, and each reads on light and dark. */
export const PALETTE = [
  "#3b82f6",
  "#f08c1a",
  "#1fa971",
  "#e0529c",
  "#8b5cf6",
  "#14a8c2",
  "#c9a400",
  "#e5484d",
  "#79a821",
  "#a9714b",
  "#c455e0",
  "#5f86a8",
];

export const NO_FIELD_COLOUR = "#8a91a3";

/** The names of the project's fields, in order. A field's place decides its colour. */
export const FieldNames = createContext<readonly string[]>([]);

export function colourOf(names: readonly string[], field: string | undefined): string {
  const position = field === undefined ? -1 : names.indexOf(field);
  return PALETTE[position % PALETTE.length] ?? NO_FIELD_COLOUR;
}

/** Gives the style that colours a `tinted` element as a field. */
export function useTint(): (field: string | undefined) => { "--field": string } {
  const names = useContext(FieldNames);
  return (field) => ({ "--field": colourOf(names, field) });
}

export function FieldTag({ name, children }: { name: string; children?: ComponentChildren }) {
  const tint = useTint();
  return (
    <span class="field-tag tinted" style={tint(name)}>
      <span class="clip">{name}</span>
      {children}
    </span>
  );
}
