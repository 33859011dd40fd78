import { expect, test } from "vitest";
import { fieldChoices, unusedName } from "./FieldPicker";

const FIELDS = ["list price", "title", "price"];

test("with nothing typed, the suggestion leads and is offered once", () => {
  expect(fieldChoices("", FIELDS, "title")).toEqual(["title", "list price", "price"]);
});

test("a field's own name, in any letter case, leads and makes no new field", () => {
  expect(fieldChoices(" Price", FIELDS, null)).toEqual(["price", "list price"]);
});

test("other text makes a new field, and offers those that contain it", () => {
  expect(fieldChoices("list", FIELDS, "title")).toEqual(["list", "list price"]);
});

test("a suggestion is never the name of a field that has a group", () => {
  expect(unusedName("price", { title: ["A"] })).toBe("price");
  expect(unusedName("price", { Price: ["A"], price_2: ["B"] })).toBe("price_3");
});
