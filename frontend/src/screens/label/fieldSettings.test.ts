import { expect, test } from "vitest";
import { offered } from "./fieldSettings";

const seen = (...texts: string[]) =>
  texts.map((cleaned) => ({ seen: cleaned, cleaned, cells: [], problem: "", count: 1 }));

test("texts that differ only in a number are offered once", () => {
  const values = seen("3 left", "12 left", "Ships in 2 days", "4", "5");
  expect(offered(values, [])).toEqual(["* left", "Ships in 2 days", "4", "5"]);
});

test("a text is offered once whatever its case, and with its stars as stars", () => {
  const values = seen("Sold out", "New", "NEW", "**");
  expect(offered(values, [["sold out", "No"]])).toEqual(["New", "\\*\\*"]);
});
