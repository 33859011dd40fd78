import { expect, test } from "vitest";
import { annotationFrom, typedFrom } from "./entries";

const FIELDS = ["title", "author"];

test("each line is a value, and blank lines and records are left out", () => {
  const entries: Record<string, string>[] = [{ title: " ", author: "A\n\nB\n" }, {}];
  expect(annotationFrom({ entries, unchecked: [] }, FIELDS)).toEqual({
    records: [{ author: ["A", "B"] }],
    checked: FIELDS,
  });
});

test("blank boxes are not taken to mean that the page has no records", () => {
  expect(annotationFrom({ entries: [{ title: "" }], unchecked: [] }, FIELDS)).toBeNull();
  expect(annotationFrom({ entries: [], unchecked: [] }, FIELDS)?.records).toEqual([]);
});

test("a field that was never checked on the page stays unchecked", () => {
  const saved = { records: [{ title: ["Emma"] }], checked: ["title"] };
  const typed = typedFrom({ ...saved, revision: 3 }, FIELDS);
  expect(annotationFrom(typed, FIELDS)).toEqual(saved);
});
