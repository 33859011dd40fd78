import { expect, test } from "vitest";
import { alikeAtStart, fromDifference, nextIn } from "./doubts";

const shown = (...texts: string[]) => texts.map(fromDifference(texts.map((text) => [{ text }])));
const FOLDER = "https://pantry.example/uploads/2024/09/";

test("long readings are shown from near their first difference", () => {
  expect(shown(`${FOLDER}a.jpg`, `${FOLDER}b.jpg`)).toEqual([
    "…ads/2024/09/a.jpg",
    "…ads/2024/09/b.jpg",
  ]);
  expect(shown("Leek soup", "Leek soup recipe")).toEqual(["Leek soup", "Leek soup recipe"]);
  expect(shown(FOLDER)).toEqual([FOLDER]);
});

test("two lists part at their first difference, or where one ends", () => {
  const list = (letters: string) => [...letters].map((text) => ({ text }));
  const others = ["abxd", "ab", "abcde", "x"];
  expect(others.map((other) => alikeAtStart(list("abcd"), list(other)))).toEqual([2, 2, 4, 0]);
});

test("the queue starts again after its end, and after a settled doubt", () => {
  const at = (page: number) => ({ page, field: "cook", record: 0 });
  const queue = [at(1), at(2)];
  expect([1, 2, 7].map((page) => nextIn(queue, at(page))?.page)).toEqual([2, 1, 1]);
});
