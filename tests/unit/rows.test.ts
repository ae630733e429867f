import { expect, it } from "vitest";
import { rowsAndProse } from "@/lib/turn/verify/rows";

const headed = (source) =>
  rowsAndProse(source).flatMap(({ row }) => (row ? [row.cells.map(({ header, text }) => `${header}: ${text}`)] : []));

it("keeps each value of a row with empty cells under its own header", () => {
  expect(headed("Entry\tPaid out\tPaid in\tBalance\nRent\t800.00\t\t200.00\nWages\t\t1,500.00\t1,700.00")).toEqual([
    ["Entry: Rent", "Paid out: 800.00", "Balance: 200.00"],
    ["Entry: Wages", "Paid in: 1,500.00", "Balance: 1,700.00"],
  ]);
});

it("counts columns from the right under a header that has none for the labels", () => {
  expect(headed("2025\t2024\nSales\t$\t120\t$\t100")).toEqual([[": Sales", "2025: 120", "2024: 100"]]);
});
