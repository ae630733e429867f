import { styleText } from "node:util";

/** All that a command prints goes through here, so that nobody's text can drive the terminal. */

export const EXIT = { failed: 1, usage: 2, needsApproval: 3, unreachable: 4, refused: 5, interrupted: 130 } as const;

export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.failed,
    readonly code: string = "failed",
  ) {
    super(message);
  }
}

const UNSAFE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export const safe = (text: string): string => text.replace(UNSAFE, "");
/** JSON escapes the lower control characters by itself, and not the upper ones. */
export const safeJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(
    UNSAFE,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

type Style = Parameters<typeof styleText>[0];
const styled = (text: string, style: Style | undefined, stream: NodeJS.WriteStream): string =>
  style && stream.isTTY ? styleText(style, safe(text), { stream }) : safe(text);

let showing = false;

/** A line that the next output replaces. It is only for a terminal. */
export function progress(text = ""): void {
  if (!process.stderr.isTTY || !(text || showing)) return;
  const line = safe(text)
    .replace(/\s+/g, " ")
    .slice(0, (process.stderr.columns || 80) - 2);
  process.stderr.write(`\r\x1b[2K${styled(line, "dim", process.stderr)}`);
  showing = Boolean(text);
}

export function write(text: string, style?: Style, stream: NodeJS.WriteStream = process.stdout): void {
  progress();
  stream.write(styled(text, style, stream));
}

export const print = (text: string, style?: Style): void => write(`${text}\n`, style);
/** What is no part of a command's result. */
export const note = (text: string, style: Style = "dim"): void => write(`${text}\n`, style, process.stderr);

/** Aligned on a terminal, and parted by tabs in a pipe. */
export function printRows(rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => safe(cell).replace(/\s+/g, " ")));
  const widths =
    cells[0]?.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0)) ?? [];
  for (const row of cells)
    print(
      process.stdout.isTTY
        ? row.map((cell, column) => (column < row.length - 1 ? cell.padEnd(widths[column] ?? 0) : cell)).join("  ")
        : row.join("\t"),
    );
  if (!rows.length && process.stdout.isTTY) note("None.");
}
