import { expect, test } from "vitest";
import { DataTree } from "./data-tree";

const line = (depth: number, key: string, text = "", start = 0) => ({
  depth,
  key,
  text,
  span: text ? { start, end: start + text.length } : null,
});
const tree = new DataTree([
  line(0, "JSON-LD"),
  line(1, "name", "Soup", 10),
  line(1, "author"),
  line(2, "name", "Ida", 30),
  line(0, "meta"),
  line(1, "title", "Soup by Ida", 50),
]);

test("a folded line hides what is below it", () => {
  expect(tree.rows(new Set([2]))).toEqual([0, 1, 2, 4, 5]);
  expect(tree.rows(new Set([0, 4]))).toEqual([0, 4]);
});

test("a search keeps the way to each match, and what is below it", () => {
  expect(tree.rows(new Set(), tree.matches(" SOUP"))).toEqual([0, 1, 4, 5]);
  expect(tree.rows(new Set(), tree.matches("author"))).toEqual([0, 2, 3]);
});

test("a part of a value is found in its line", () => {
  expect([tree.lineAt({ start: 58, end: 61 }), tree.lineAt({ start: 0, end: 4 })]).toEqual([5, -1]);
});
