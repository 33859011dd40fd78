import { expect, test, vi } from "vitest";
import { messageOf } from "../kit/toasts";
import { failure } from "./failures";

test("an input is named as a person would name it, and once", () => {
  const blank = ["This field may not be blank."];
  const inputs = { "placements.0.page_set": blank, "placements.1.page_set": blank, "": ["No."] };
  expect(failure(400, { detail: "raw", code: "invalid", inputs }).message).toBe(
    "Page set: This field may not be blank. No.",
  );
});

test("neither a proxy's page nor the browser's own error is shown", () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  expect(messageOf(failure(500, "<html>"))).toContain("failed with status 500");
  expect(messageOf(new TypeError("x is undefined"))).not.toContain("undefined");
  expect(messageOf("A sentence of our own.")).toBe("A sentence of our own.");
});
