import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { PAGE_SIZE } from "@/components/memory/labels";
import { MemoryView } from "@/components/memory/memory-view";
import { getProfile } from "@/lib/access/profiles";
import { listSpaces } from "@/lib/access/spaces";
import { unlessRefused } from "@/lib/errors";
import { getMemory, listMemories } from "@/lib/memory/memories";
import { MESSAGE_WEIGHTS, RERANKER_WEIGHT } from "@/lib/memory/recall/message-score";
import { memoryWeights } from "@/lib/memory/recall/rank";
import { readStatistics } from "@/lib/memory/statistics";

export const metadata: Metadata = { title: "Memory" };

export default async function MemoryPage({
  searchParams,
}: {
  searchParams: Promise<{ id?: string; space?: string }>;
}): Promise<ReactNode> {
  const [actor, { id, space }] = await Promise.all([pageActor(), searchParams]);
  // A link to a memory that has since been forgotten leads to the list.
  const opened = id ? await getMemory(actor, id).catch(unlessRefused) : undefined;
  const spaceId = opened?.spaceId ?? (await listSpaces(actor)).find((each) => each.id === space)?.id ?? actor.profileId;
  const [memories, statistics, profile] = await Promise.all([
    listMemories(actor, { spaceId, limit: PAGE_SIZE }),
    readStatistics(actor, spaceId),
    getProfile(actor),
  ]);
  const weights = { memory: memoryWeights(), message: { ...MESSAGE_WEIGHTS, reranker: RERANKER_WEIGHT } };
  return <MemoryView key={id ?? spaceId} {...{ spaceId, memories, opened, statistics, profile, weights }} />;
}
