import { expect, test } from "vitest";
import type { Change } from "./api";
import { laidOut, seriesOf } from "./series";

const DAY = 86_400_000;
const change = (day: number, kind: string, amount: number) =>
  ({
    kind,
    moment: new Date(day * DAY).toISOString(),
    cells: { price: [{ text: "", shown: `${amount} USD`, typed: { amount } }] },
  }) as unknown as Change;

test("a price holds until it changes, and the line breaks while the record is gone", () => {
  const history = [
    change(8, "new", 5),
    change(6, "gone", 15),
    change(4, "changed", 15),
    change(2, "changed", 10),
    change(0, "new", 10),
  ];
  const steps = laidOut(seriesOf(history, "price"), 10 * DAY);
  expect(steps.map(({ x, y, end, joins }) => [x, y, end, joins])).toEqual([
    [0, 0.5, 0.4, false],
    [0.4, 0, 0.6, true],
    [0.8, 1, 1, false],
  ]);
  expect(seriesOf(history, "constructor")).toEqual([]);
});
