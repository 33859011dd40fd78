/** What the user can do to a sheet. Each edit gives a new one. */
import { count } from "../../kit/format";
import type { Span } from "../../page-view";
import type { Suggestion } from "./api";
import {
  BLANK,
  countOf,
  type Entry,
  entriesFrom,
  filledEntries,
  isChecked,
  placeOf,
  type Sheet,
  type Value,
  valuesOf,
} from "./sheet";

type Rewrite = (values: readonly Value[], field: string) => readonly Value[];

const rewritten = (entry: Entry, rewrite: Rewrite): Entry =>
  new Map([...entry].map(([field, values]) => [field, rewrite(values, field)]));

function overlaps(value: Value, span: Span): boolean {
  const place = placeOf(value);
  return !!place && place.start < span.end && span.start < place.end;
}

export function setValues(
  sheet: Sheet,
  index: number,
  field: string,
  values: readonly Value[],
): Sheet {
  const entries = sheet.entries.with(index, new Map(sheet.entries[index]).set(field, values));
  const hasText = values.some(({ text }) => text.trim());
  return { ...sheet, entries, absent: sheet.absent.filter((name) => !hasText || name !== field) };
}

export function addEntry(sheet: Sheet): Sheet {
  const current = sheet.current + 1;
  return { ...sheet, entries: sheet.entries.toSpliced(current, 0, new Map()), current };
}

export function removeEntry(sheet: Sheet, index: number): Sheet {
  const entries = sheet.entries.length > 1 ? sheet.entries.toSpliced(index, 1) : BLANK.entries;
  return { ...sheet, entries, current: Math.min(index, entries.length - 1) };
}

/** Each entry's stretch of the page, without values that entries share, such as a heading. */
function extents(entries: readonly Entry[]): (Span | null)[] {
  const places = entries.map((entry) =>
    [...entry.values()].flat().flatMap((v) => placeOf(v) ?? []),
  );
  const uses = new Map<number, number>();
  for (const start of places.flatMap((spans) => [...new Set(spans.map((span) => span.start))])) {
    uses.set(start, (uses.get(start) ?? 0) + 1);
  }
  return places.map((spans) => {
    const own = spans.filter(({ start }) => uses.get(start) === 1);
    if (!own.length) return null;
    return { start: Math.min(...own.map((s) => s.start)), end: Math.max(...own.map((s) => s.end)) };
  });
}

/** The entry that a place belongs to: the current one, unless the place is at or past another. */
export function entryAt({ entries, current }: Sheet, { start }: Span): number {
  const all = extents(entries);
  const own = all[current];
  if (!own) return current;
  const isBetween = (other: Span | null) =>
    other &&
    (start < own.start
      ? start < other.end && other.end <= own.start
      : own.end <= other.start && other.start <= start);
  if (!all.some(isBetween)) return current;
  return Math.max(
    0,
    all.findLastIndex((other) => other && other.start <= start),
  );
}

/** Once there are two records, a further value of the field that they begin with opens the next. */
function opensEntry({ entries, current }: Sheet, field: string, span: Span): boolean {
  const end = extents(entries)[current]?.end ?? Infinity;
  const isLast = current > 0 && current === entries.length - 1;
  const [opening] = entries[current]?.keys() ?? [];
  return (
    isLast &&
    field === opening &&
    span.start >= end &&
    entries.every((entry) => entry.get(field)?.length === 1)
  );
}

/** A picked value joins its field's list. It replaces one that it overlaps, or a lone suggestion. */
export function give(sheet: Sheet, field: string, text: string, anchor: Span): Sheet {
  const value = { text, anchor };
  const isMended = (old: Value, name: string) =>
    overlaps(old, anchor) && (name === field || (!!old.suggested && old.text === text));
  const others = sheet.entries.map((entry) =>
    rewritten(entry, (values, name) =>
      values.flatMap((old) => (isMended(old, name) ? (name === field ? [value] : []) : [old])),
    ),
  );
  const mended: Sheet = { ...sheet, entries: others };
  const kept = [...new Set(valuesOf(others[sheet.current], field))];
  if (kept.includes(value)) return setValues(mended, sheet.current, field, kept);
  if (kept.length === 1 && kept[0]?.suggested) {
    return setValues(mended, sheet.current, field, [value]);
  }
  return opensEntry(sheet, field, anchor)
    ? setValues(addEntry(mended), sheet.current + 1, field, [value])
    : setValues(mended, sheet.current, field, [...kept, value]);
}

export function giveToAll(sheet: Sheet, field: string, text: string, anchor: Span): Sheet {
  const value = { text, anchor };
  return sheet.entries.reduce((now, _, index) => setValues(now, index, field, [value]), sheet);
}

export const valuesAt = ({ entries }: Sheet, span: Span) =>
  entries.flatMap((entry) => [...entry.values()].flat()).filter((value) => overlaps(value, span));

/** Takes away the values that stand at a place. */
export function clearAt(sheet: Sheet, span: Span): Sheet {
  const others: Rewrite = (values) => values.filter((value) => !overlaps(value, span));
  return { ...sheet, entries: sheet.entries.map((entry) => rewritten(entry, others)) };
}

/** Says that the current record lacks the field, or takes that back. */
export function toggleAbsent(sheet: Sheet, field: string): Sheet {
  if (sheet.absent.includes(field)) {
    return { ...sheet, absent: sheet.absent.filter((name) => name !== field) };
  }
  const next = setValues(sheet, sheet.current, field, []);
  return countOf(next, field) ? next : { ...next, absent: [...next.absent, field] };
}

export const withoutRecords = (fields: readonly string[]): Sheet => ({ ...BLANK, absent: fields });

/** Fills the fields that the user has said nothing about. The result has to be confirmed. */
export function preFill(sheet: Sheet, fields: readonly string[], suggestion: Suggestion): Sheet {
  const open = suggestion.checked.filter((field) => !isChecked(sheet, field));
  if (!open.length) throw new Error("Every field that the extractor gives is filled in already.");
  const [mine, theirs] = [filledEntries(sheet, fields), entriesFrom(suggestion, true)];
  if (mine.length && mine.length !== theirs.length) {
    throw new Error(
      `The extractor finds ${count(theirs.length, "record")} here, and you have ${mine.length}. ` +
        "Clear the page to pre-fill it.",
    );
  }
  const entries = theirs.map((entry, index) => {
    const added = [...entry].filter(([field]) => open.includes(field));
    return new Map([...(mine[index] ?? []), ...added]);
  });
  const absent = open.filter((field) => !theirs.some((entry) => entry.has(field)));
  return {
    ...BLANK,
    entries: entries.length ? entries : BLANK.entries,
    absent: [...sheet.absent, ...absent],
  };
}

export function confirm(sheet: Sheet): Sheet {
  const accepted: Rewrite = (values) =>
    values.map((value) => (value.suggested ? { ...value, suggested: false } : value));
  const entries = sheet.entries.map((entry) => rewritten(entry, accepted));
  return { ...sheet, entries, confirmed: true };
}

/** A page that is emptied, or that had no records and now has one, is begun anew. */
export function reconsidered(before: Sheet, after: Sheet, fields: readonly string[]): Sheet {
  const hasRecords = (sheet: Sheet) => filledEntries(sheet, fields).length > 0;
  const hadNone = !hasRecords(before) && fields.every((field) => before.absent.includes(field));
  if (hadNone && hasRecords(after)) return { ...after, absent: [], confirmed: false };
  const isEmptied = !hasRecords(after) && (hasRecords(before) || !after.absent.length);
  return isEmptied ? { ...after, confirmed: false } : after;
}
