import { expect, test } from "vitest";
import { toldApart } from "./takes";

test("long texts that start alike show where they differ", () => {
  const folder = "https://shop.example/media/cache/2026/pictures/";
  expect(toldApart([`${folder}small.jpg`, `${folder}large.jpg`, "A lamp"])).toEqual([
    "https://sh…/pictures/small.jpg",
    "https://sh…/pictures/large.jpg",
    "A lamp",
  ]);
});

test("a text that another only continues stays as it is", () => {
  const item = "2 cups of unsalted butter, well softened";
  expect(toldApart([item, `${item} 6 eggs`])).toEqual([item, "2 cups of …l softened 6 eggs"]);
});
