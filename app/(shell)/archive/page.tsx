import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Archive } from "@/components/threads/archive";
import { PAGE_SIZES } from "@/lib/limits";
import { listThreads } from "@/lib/threads/listing";

export const metadata: Metadata = { title: "Archive" };

export default async function ArchivePage(): Promise<ReactNode> {
  return <Archive initial={await listThreads(await pageActor(), { archived: true, limit: PAGE_SIZES.threads })} />;
}
