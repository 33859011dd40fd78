import { expect, test } from "vitest";
import { marksOf } from "./marks";

const shown = (expected_at: number[] | null, extracted_at: number[] | null) =>
  marksOf({ index: 0, field: "year", expected_at, extracted_at }).map(
    ({ start, end, label }) => `${start}-${end} ${label}`,
  );

test("each side is marked where it stands", () => {
  expect(shown([0, 9], [9, 12])).toEqual(["0-9 expected year", "9-12 extracted year"]);
  expect(shown(null, [9, 12])).toEqual(["9-12 extracted year"]);
});

test("marks never lie on one another", () => {
  expect(shown([4, 8], [0, 9])).toEqual(["4-8 expected year", "0-4 ", "8-9 "]);
  expect(shown([0, 9], [0, 4])).toEqual(["0-4 extracted year", "4-9 "]);
});
