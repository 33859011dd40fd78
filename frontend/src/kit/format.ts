export const number: (value: number) => string = new Intl.NumberFormat("en").format;

/** "1 page", "2,000 pages". */
export function count(value: number, noun: string, plural = `${noun}s`): string {
  return `${number(value)} ${value === 1 ? noun : plural}`;
}

/** Rounded down, so that only a perfect score reads 100%. */
export function percent(share: number): string {
  const tenths = Math.floor(share * 1000 + 1e-9);
  return `${tenths / 10}%`;
}

export function fileSize(bytes: number): string {
  if (bytes < 1024 ** 2) return `${number(Math.ceil(bytes / 1024))} KB`;
  return `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

/** Controls, icon fonts' characters and others that no font draws. Joiners shape text, and stay. */
export const UNDRAWN = /(?![\t\n\r])[\p{Cc}\p{Co}\p{Cn}\p{Cs}\ufff9-\ufffc]/gu;

/** A page's text for the screen, without the characters that would show as boxes. */
export function legible(text: string): string {
  const drawn = text.replace(UNDRAWN, "");
  if (drawn.trim() || drawn === text) return drawn;
  const codes = [...text.trim()].map((each) => each.codePointAt(0)?.toString(16).padStart(4, "0"));
  return codes.map((code) => `U+${code?.toUpperCase()}`).join(" ");
}
