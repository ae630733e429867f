import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { MemoryList } from "@/components/memory/memory-list";
import { listMemories } from "@/lib/memory/memories";

export const metadata: Metadata = { title: "Memory" };

export default async function MemoryPage(): Promise<ReactNode> {
  return <MemoryList initial={await listMemories(await pageActor(), { status: "all" })} />;
}
