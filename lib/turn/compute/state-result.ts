import { plain } from "@/lib/turn/generate/quotes";
import type { Step } from "../state";

/** With separators for thousands, and two decimals unless it is small. */
function amountOf(cell: string, isWhole: boolean): string {
  const value = Number(cell);
  if (!cell || !Number.isFinite(value) || Math.abs(value) < 1) return cell;
  return value.toLocaleString("en", {
    minimumFractionDigits: isWhole ? 0 : 2,
    maximumFractionDigits: 2,
  });
}

/** With no chat model, the answer is what was computed, in words, and its rows. */
export const stateResult: Step = async ({ computing, generation }, { live }) => {
  const source = generation.candidates.find((each) => each.type === "query");
  if (!source || !computing?.plain) {
    live.write("The sheet is no longer attached.");
    return { answered: true };
  }
  const { priority: _, ...result } = source;
  await live.recordSources([result]);
  const { description, amounts, guesses } = computing.plain;
  const [header = [], ...rows] = result.text.split("\n").map((line) => line.split("\t"));
  const isAmount = (column: number): boolean => column >= header.length - amounts;
  const isWhole = (column: number): boolean => rows.every((row) => !row[column]?.includes("."));
  const cells = rows.map((row) =>
    row.map((cell, column) => (isAmount(column) ? amountOf(cell, isWhole(column)) : plain(cell))),
  );
  const table = [header.map(plain), header.map((_, column) => (isAmount(column) ? "---:" : "---")), ...cells].map(
    (row) => `| ${row.join(" | ")} |`,
  );
  const [only, ...more] = cells.flat();
  const lead = plain(description);
  const stated =
    only === undefined
      ? `${lead}: there are no such rows [1].`
      : more.length
        ? `${lead} [1]:\n\n${table.join("\n")}`
        : `${lead}: **${only || "none"}** [1].`;
  live.write(`${stated}\n\n${plain([...guesses, result.note].join(" "))}`);
  return { answered: true };
};
