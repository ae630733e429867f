import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { type Document, getPageText } from "@/lib/documents/documents";
import { isFootnoteError } from "@/lib/errors";
import { oneLine } from "@/lib/text";
import { checkFiles } from "./expected-files";
import { addFile, whenPast } from "./workbench";

const texts = z.array(z.string()).default([]);
const expectation = z.object({
  file: z.string(),
  phrases: texts,
  /** Cells that must stand in one line, in this order. */
  rows: z.array(z.array(z.string())).default([]),
  mustNotContain: texts,
  mayRefuse: z.boolean().default(false),
});

function holdsInOrder(line: string, cells: string[]): boolean {
  let at = 0;
  return cells.every((cell) => {
    const found = line.indexOf(cell, at);
    at = found + cell.length;
    return found >= 0;
  });
}

async function read(actor: Actor, folder: string, file: string): Promise<Document | { error: string }> {
  try {
    return await whenPast(actor, (await addFile(actor, file, readFileSync(join(folder, file)))).id);
  } catch (error) {
    if (isFootnoteError(error)) return { error: error.message };
    throw error;
  }
}

async function faultsOf(actor: Actor, folder: string, expected: z.output<typeof expectation>): Promise<string[]> {
  const document = await read(actor, folder, expected.file);
  if (document.error || !("id" in document)) {
    if (expected.mayRefuse) console.log(`${expected.file} was refused, as it may be: ${document.error}`);
    return expected.mayRefuse ? [] : [document.error ?? ""];
  }
  const parts = Array.from({ length: document.pages ?? 0 }, (_, at) => getPageText(actor, document.id, at + 1));
  const lines = (await Promise.all(parts)).flatMap((part) => part.split("\n").map(oneLine));
  const text = lines.join(" ");
  return [
    ...expected.phrases.filter((phrase) => !text.includes(phrase)).map((phrase) => `lacks "${phrase}"`),
    ...expected.rows
      .filter((row) => !lines.some((line) => holdsInOrder(line, row)))
      .map((row) => `lacks the row "${row.join(" | ")}"`),
    ...expected.mustNotContain.filter((phrase) => text.includes(phrase)).map((phrase) => `has "${phrase}"`),
  ];
}

export const evaluateFormats = (folder: string): Promise<void> => checkFiles(folder, expectation, faultsOf);
