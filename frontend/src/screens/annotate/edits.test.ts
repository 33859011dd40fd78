import { expect, test } from "vitest";
import {
  addEntry,
  clearAt,
  confirm,
  entryAt,
  give,
  giveToAll,
  preFill,
  reconsidered,
  toggleAbsent,
  withoutRecords,
} from "./edits";
import { BLANK, inputFrom, type Sheet } from "./sheet";

const FIELDS = ["title", "author", "constructor"];
const PAGE = "Classics: Emma by Jane Austen. Dracula by Stoker. Ivanhoe by Scott and Lang.";

function at(text: string) {
  const start = PAGE.indexOf(text);
  return { start, end: start + text.length };
}

/** As the screen does: a pick chooses the record, and the key gives the value. */
function picked(sheet: Sheet, ...picks: [field: string, text: string][]): Sheet {
  let now = sheet;
  for (const [field, text] of picks) {
    now = give({ ...now, current: entryAt(now, at(text)) }, field, text, at(text));
  }
  return now;
}

function said(sheet: Sheet) {
  const input = inputFrom(sheet);
  return { ...input, checked: FIELDS.filter((field) => input.checked.includes(field)) };
}

const EMMA = picked(BLANK, ["title", "Emma"]);
const TITLES = picked(addEntry(EMMA), ["title", "Dracula"], ["title", "Ivanhoe"]);
const SUGGESTION = {
  records: [{ title: ["Classics"], author: ["Jane Austen"] }],
  anchors: [{ title: [[0, 8]], author: [[18, 29]] }],
  checked: FIELDS,
};

test("from the third record on, the first field opens the next", () => {
  expect(said(TITLES).records).toEqual(["Emma", "Dracula", "Ivanhoe"].map((t) => ({ title: [t] })));
});

test("a value goes to the record that it stands in, whatever all records share", () => {
  const headed = giveToAll(TITLES, "constructor", "Classics", at("Classics"));
  const authors = ["Jane Austen", "Stoker", "Scott", "Lang"];
  const sheet = picked(headed, ...authors.map((name): [string, string] => ["author", name]));
  expect(said(sheet).records.map((record) => record.author)).toEqual([
    ["Jane Austen"],
    ["Stoker"],
    ["Scott", "Lang"],
  ]);
});

test("a pick that overlaps a value mends it", () => {
  const sheet = picked(BLANK, ["author", "Austen"], ["author", "Jane Austen"]);
  expect(said(sheet)).toMatchObject({
    records: [{ author: ["Jane Austen"] }],
    anchors: [{ author: [[18, 29]] }],
  });
  expect(said(clearAt(sheet, at("Jane"))).records).toEqual([]);
});

test("only a field that has a value or is said to be absent is checked", () => {
  expect(said(EMMA).checked).toEqual(["title"]);
  const absent = toggleAbsent(EMMA, "author");
  expect(said(absent).checked).toEqual(["title", "author"]);
  expect(said(toggleAbsent(absent, "author")).checked).toEqual(["title"]);
});

test("a page is not taken to have no records because its values were taken away", () => {
  const before = confirm(toggleAbsent(EMMA, "author"));
  expect(reconsidered(before, clearAt(before, at("Emma")), FIELDS).confirmed).toBe(false);
});

test("a value on a page with no records takes back that every field is absent", () => {
  const before = confirm(withoutRecords(FIELDS));
  expect(said(before)).toMatchObject({ records: [], checked: FIELDS, confirmed: true });
  const after = reconsidered(before, picked(before, ["title", "Emma"]), FIELDS);
  expect(said(after)).toMatchObject({ checked: ["title"], confirmed: false });
});

test("pre-filling keeps what was entered, and has to be confirmed", () => {
  expect(said(preFill(confirm(EMMA), FIELDS, SUGGESTION))).toMatchObject({
    records: [{ title: ["Emma"], author: ["Jane Austen"] }],
    checked: FIELDS,
    confirmed: false,
  });
  expect(() => preFill(TITLES, FIELDS, SUGGESTION)).toThrow("finds 1 record here, and you have 3");
});

test("a pick replaces a wrong suggestion, and moves one that is in the wrong field", () => {
  const filled = preFill(BLANK, FIELDS, SUGGESTION);
  const sheet = picked(filled, ["title", "Emma"], ["constructor", "Jane Austen"]);
  expect(said(sheet).records).toEqual([{ title: ["Emma"], constructor: ["Jane Austen"] }]);
});
