import { expect, test } from "vitest";
import { partsOf } from "./parts";

const named = (path: string, text: string) => ({ path, file: new File([text], path) });

test("a file that overfills a part goes on in the next", async () => {
  const files = [named("a", "12"), named("empty", ""), named("b", "345678"), named("c", "9")];
  const parts = partsOf(files, 4).map(async ({ pieces, continued }) => [
    continued,
    ...(await Promise.all(pieces.map(async (p) => `${p.path}:${await p.content.text()}`))),
  ]);
  expect(await Promise.all(parts)).toEqual([
    [false, "a:12", "empty:", "b:34"],
    [true, "b:5678"],
    [false, "c:9"],
  ]);
});

test("many small files go in several parts", () => {
  const files = Array.from({ length: 1001 }, (_, n) => named(`${n}.html`, "x"));
  expect(partsOf(files).map((part) => part.pieces.length)).toEqual([500, 500, 1]);
});
