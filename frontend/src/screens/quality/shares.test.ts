import { expect, test } from "vitest";
import { range } from "./shares";

test("a range is rounded outwards", () => {
  expect(range([0.8389, 0.9901])).toBe("83–100%");
  expect(range([0.29, 0.55])).toBe("29–55%");
  expect(range(null)).toBe("");
});
