import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import type { Document } from "@/lib/documents/documents";
import { embeddingModel } from "@/lib/models/embedder";
import { settings } from "@/lib/settings";
import { addFile, openWorkbench, readJsonLines, whenPast, withProgress } from "./workbench";

/** A folder of PDFs with questions about them, which several evaluations share. */

const questionSchema = z.object({
  source: z.string(),
  pdf: z.string(),
  question: z.string(),
  answer: z.coerce.string().default(""),
  /** Those that hold the answer. A question with no answer has none. */
  pages: z.array(z.number()),
});
export type DocumentQuestion = z.output<typeof questionSchema>;

export interface DocumentSet {
  actor: Actor;
  questions: DocumentQuestion[];
  /** By file name, each in a thread of its own. */
  documents: Map<string, Document & { threadId: string }>;
}

export const digestOf = (...parts: (string | Buffer)[]): string =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);

/** Stands for the product's code in these files and folders. */
export function digestOfCode(...paths: string[]): string {
  const files = paths.flatMap((path) => {
    const full = join(settings().FOOTNOTE_PACKAGE_DIR, path);
    return path.endsWith(".ts")
      ? full
      : readdirSync(full, { recursive: true, encoding: "utf8" }).map((name) => join(full, name));
  });
  return digestOf(
    ...files
      .filter((file) => file.endsWith(".ts"))
      .sort()
      .map((file) => readFileSync(file)),
  );
}

/** Opens a database whose indexes are kept while the code and the model that made them stay the same. */
export function openIndexCache(): Promise<Actor> {
  const maker = digestOf(
    embeddingModel() ?? "",
    digestOfCode("lib/documents/readers/pdf", "lib/documents/layout", "lib/documents/passages.ts"),
  );
  return openWorkbench(join(settings().cacheDir, "eval", maker));
}

/** Indexes the PDFs that the `wanted` questions are about. */
export async function openDocumentSet(
  given: string,
  wanted: (question: DocumentQuestion) => boolean = () => true,
): Promise<DocumentSet> {
  const folder =
    existsSync(join(given, "questions.jsonl")) || !existsSync(join(given, "documents"))
      ? given
      : join(given, "documents");
  const questions = readJsonLines(join(folder, "questions.jsonl"), questionSchema).filter(wanted);
  if (!questions.length) throw new Error(`${join(folder, "questions.jsonl")} has no question to ask.`);
  const actor = await openIndexCache();
  const names = [...new Set(questions.map(({ pdf }) => pdf))];
  const added = await withProgress("Storing", names, async (name) => ({
    name,
    ...(await addFile(actor, name, readFileSync(join(folder, "pdfs", name)))),
  }));
  const indexed = await withProgress("Indexing", added, async ({ name, threadId, id }) => {
    const document = await whenPast(actor, id);
    if (document.error) console.log(`${name}: ${document.error}`);
    return [name, { ...document, threadId }] as const;
  });
  return { actor, questions, documents: new Map(indexed) };
}
