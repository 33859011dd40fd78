/** About as many characters as a line of the menu has room for. */
const ROOM = 34;
/** Kept before the place where a text starts to differ from another. */
const LEAD_IN = 10;

function sharedStart(a: string[], b: string[]): number {
  const differing = a.findIndex((character, index) => character !== b[index]);
  return differing < 0 ? a.length : differing;
}

/** The texts for a narrow list: one that starts like another leaves out most of what they share. */
export function toldApart(texts: string[]): string[] {
  const spelt = texts.map((text) => [...text]);
  return spelt.map((own, index) => {
    // Of a text and its beginning, only the longer one has something to show.
    const others = spelt.filter((_, other) => !texts[other]?.startsWith(texts[index] ?? ""));
    const shared = Math.max(0, ...others.map((other) => sharedStart(own, other)));
    if (shared < ROOM - LEAD_IN || own.length <= ROOM) return own.join("");
    return `${own.slice(0, LEAD_IN).join("")}…${own.slice(shared - LEAD_IN).join("")}`;
  });
}
