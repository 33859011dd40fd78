import { expect, test } from "vitest";
import { count, legible, percent } from "./format";

test("only a perfect score reads 100%", () => {
  expect([1, 0.99999, 0.29, 0].map(percent)).toEqual(["100%", "99.9%", "29%", "0%"]);
});

test("counts agree with their noun", () => {
  expect([count(1, "page"), count(2000, "page")]).toEqual(["1 page", "2,000 pages"]);
});

test("characters that no font draws are left out, or named if there is nothing else", () => {
  expect(legible("\ue001 4.5\u0080 stars 👩‍🍳")).toBe(" 4.5 stars 👩‍🍳");
  expect(legible("\uf005\uf006")).toBe("U+F005 U+F006");
  expect(legible("")).toBe("");
});
