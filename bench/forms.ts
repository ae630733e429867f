import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { getPageText, unlockDocument } from "@/lib/documents/documents";
import { lexicalIndex } from "@/lib/documents/lexical-index";
import { oneLine } from "@/lib/text";
import { checkFiles } from "./expected-files";
import { addFile, whenPast } from "./workbench";

const expectation = z.object({
  file: z.string(),
  pages: z.number(),
  phrases: z.array(z.object({ page: z.number(), text: z.string() })),
  mustNotContain: z.array(z.string()).default([]),
  password: z.string().optional(),
  ocrPhrase: z.string().optional(),
  pagesWithoutText: z.array(z.number()).default([]),
  pageLabels: z.array(z.string()).optional(),
});

async function faultsOf(actor: Actor, folder: string, expected: z.output<typeof expectation>): Promise<string[]> {
  const { id } = await addFile(actor, expected.file, readFileSync(join(folder, expected.file)));
  if (expected.password) {
    if ((await whenPast(actor, id)).status !== "needs_password") return ["did not ask for its password"];
    await unlockDocument(actor, id, expected);
  }
  const document = await whenPast(actor, id);
  if (!expected.phrases.length && !expected.ocrPhrase)
    return /page \d/.test(document.error ?? "") ? [] : ["did not name its unreadable page"];
  if (document.error) return [document.error];

  const pages = await Promise.all(
    Array.from({ length: expected.pages }, async (_, index) => oneLine(await getPageText(actor, id, index + 1))),
  );
  const mislabelled = (await lexicalIndex(actor, document)).outline.filter(
    ({ page, label }) => expected.pageLabels && (label ?? `${page}`) !== expected.pageLabels[page - 1],
  );
  return [
    ...expected.phrases
      .filter(({ page, text }) => !pages[page - 1]?.includes(text))
      .map(({ text }) => `lacks "${text}"`),
    ...expected.mustNotContain.filter((text) => pages.join().includes(text)).map((text) => `has "${text}"`),
    ...(expected.ocrPhrase && !pages.join().includes(expected.ocrPhrase) ? [`lacks "${expected.ocrPhrase}"`] : []),
    ...expected.pagesWithoutText.filter((page) => !pages[page - 1]).map((page) => `no OCR on page ${page}`),
    ...mislabelled.map(({ page }) => `wrong label on page ${page}`),
  ];
}

export const evaluateForms = (folder: string): Promise<void> => checkFiles(folder, expectation, faultsOf);
