import { PDFDocument } from "pdf-lib";
import { z } from "zod";
import { searchThread } from "@/lib/chat/document-search";
import { freshnessOf } from "@/lib/chat/freshness";
import { needsEvidence, planByDefault, planLocally, withFreshness } from "@/lib/chat/plan";
import { readSignals, standaloneQuery } from "@/lib/chat/signals";
import type { Actor } from "@/lib/db/client";
import { sampleDocuments } from "./claims";
import { addPdf, dataFile, openWorkbench, percent, readJsonLines, whenPast } from "./workbench";

const routeSchema = z.enum(["direct", "documents", "web"]);
const messageSchema = z.object({
  text: z.string(),
  pdf: z.string().nullable(),
  after: z.string().optional(),
  route: routeSchema,
});

async function asPdf(pages: string[]): Promise<Uint8Array> {
  const pdf = await PDFDocument.create();
  for (const text of pages) pdf.addPage().drawText(text, { x: 60, y: 780, size: 11, lineHeight: 15, maxWidth: 470 });
  return pdf.save();
}

/** Where the gate sends a message when there is a model to answer it and none to advise on the route. */
async function routeOf(
  actor: Actor,
  threadId: string | undefined,
  text: string,
  after?: string,
): Promise<z.output<typeof routeSchema>> {
  const lastRoute = after ? await routeOf(actor, threadId, after) : undefined;
  const signals = readSignals(text, after !== undefined);
  const query = standaloneQuery(text, signals, after ? [after] : []);
  const verdict =
    threadId && needsEvidence(signals.intent) ? (await searchThread(actor, threadId, { query })).verdict : undefined;
  const situation = withFreshness(
    { ...signals, verdict, hasMemories: false, lastRoute },
    await freshnessOf(actor, query),
  );
  const { path } = planLocally(situation) ?? planByDefault(situation, true);
  if (path === "direct" && signals.intent === "rework") return lastRoute ?? "direct"; // it reuses that answer's sources
  return path === "retrieve" ? "documents" : path;
}

export async function evaluateRouting({ misses }: { misses?: boolean }): Promise<void> {
  const actor = await openWorkbench();
  const threads = new Map<string | null, string>();
  for (const [name, pages] of Object.entries(sampleDocuments())) {
    const { threadId, id } = await addPdf(actor, `${name}.pdf`, await asPdf(pages));
    await whenPast(actor, id);
    threads.set(name, threadId);
  }
  for (const set of ["tuning", "held-out"]) {
    const outcomes: boolean[] = [];
    for (const { text, pdf, after, route } of readJsonLines(dataFile(`routing-${set}.jsonl`), messageSchema)) {
      const taken = await routeOf(actor, threads.get(pdf), text, after);
      outcomes.push(taken === route);
      if (misses && set === "tuning" && taken !== route) console.log(`  ${taken}, not ${route}: ${text}`);
    }
    console.log(`${set}: ${percent(outcomes)}% of ${outcomes.length} messages routed as labelled`);
  }
}
