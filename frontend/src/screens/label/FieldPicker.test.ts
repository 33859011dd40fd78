import { expect, test } from "vitest";
import { fieldChoices } from "./FieldPicker";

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
