import { expect, test } from "vitest";
import { count, percent } from "./format";

test("only a perfect score reads 100%", () => {
  expect([1, 0.99999, 0.29, 0].map(percent)).toEqual(["100%", "99.9%", "29%", "0%"]);
});

test("counts agree with their noun", () => {
  expect([count(1, "page"), count(2000, "page")]).toEqual(["1 page", "2,000 pages"]);
});
