import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { PAGE_SIZE } from "@/components/memory/labels";
import { MemoryView } from "@/components/memory/memory-view";
import { getProfile } from "@/lib/access/profiles";
import { isFootnoteError } from "@/lib/errors";
import { getMemory, listMemories } from "@/lib/memory/memories";
import { memoryWeights } from "@/lib/memory/recall/rank";
import { MESSAGE_WEIGHTS, RERANKER_WEIGHT } from "@/lib/memory/recall/rank-messages";
import { readStatistics } from "@/lib/memory/statistics";

export const metadata: Metadata = { title: "Memory" };

/** A link to a memory that has since been forgotten leads to the list. */
function unlessGone(error: unknown): undefined {
  if (!isFootnoteError(error)) throw error;
}

export default async function MemoryPage({
  searchParams,
}: {
  searchParams: Promise<{ id?: string }>;
}): Promise<ReactNode> {
  const [actor, { id }] = await Promise.all([pageActor(), searchParams]);
  const [memories, opened, statistics, profile] = await Promise.all([
    listMemories(actor, { limit: PAGE_SIZE }),
    id ? getMemory(actor, id).catch(unlessGone) : undefined,
    readStatistics(actor),
    getProfile(actor),
  ]);
  const weights = { memory: memoryWeights(), message: { ...MESSAGE_WEIGHTS, reranker: RERANKER_WEIGHT } };
  return <MemoryView key={id} {...{ memories, opened, statistics, profile, weights }} />;
}
