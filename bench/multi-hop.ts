import { readFileSync } from "node:fs";
import { z } from "zod";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { openIndexCache } from "./document-set";
import { median } from "./rig/figures";
import { addTextPages } from "./text-pages";
import { percent, withProgress } from "./workbench";

const fileSchema = z.object({
  paragraphs: z.record(z.string(), z.string()),
  questions: z.array(z.object({ question: z.string(), titles: z.array(z.string()) })),
});

/** How often a search finds both of the paragraphs that a question needs, among all of them in one document. */
export async function evaluateMultiHop(file: string, { misses }: { misses?: boolean }): Promise<void> {
  const { paragraphs, questions } = fileSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  const titles = Object.keys(paragraphs);
  const actor = await openIndexCache();
  const pages = Object.entries(paragraphs).map(([title, text]) => `${title}\n${text}`);
  const { threadId } = await addTextPages(actor, "paragraphs.pdf", pages);
  const results = await withProgress("Searching", questions, async ({ question, titles: needed }) => {
    const started = performance.now();
    const { passages } = await searchThread(actor, threadId, { query: question, limit: 8 });
    const found = passages.map(({ page }) => titles[page - 1]);
    const missing = needed.filter((title) => !found.includes(title));
    if (misses && missing.length) console.log(`${question}\n  lacks ${missing.join("; ")}\n  has ${found.join("; ")}`);
    return { both: !missing.length, milliseconds: performance.now() - started };
  });
  console.log(`Both paragraphs in the top 8: ${percent(results.map(({ both }) => both))}% of ${results.length}`);
  console.log(`Search: p50 ${median(results.map(({ milliseconds }) => milliseconds))} ms`);
}
