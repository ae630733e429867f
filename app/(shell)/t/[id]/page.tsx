import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache, type ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Thread } from "@/components/chat/thread";
import { listAttached } from "@/lib/documents/documents";
import { isFootnoteError } from "@/lib/errors";
import { PAGE_SIZES } from "@/lib/limits";
import { viewThread } from "@/lib/runs/views";

interface Props {
  params: Promise<{ id: string }>;
}

const load = cache(async (id: string) => {
  const actor = await pageActor();
  return Promise.all([viewThread(actor, id, { limit: PAGE_SIZES.messages }), listAttached(actor, id)]).catch(
    (error: unknown) => {
      if (isFootnoteError(error) && error.code === "not_found") notFound();
      throw error;
    },
  );
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const [{ title }] = await load((await params).id);
  return { title };
}

export default async function ThreadPage({ params }: Props): Promise<ReactNode> {
  const [thread, documents] = await load((await params).id);
  return <Thread key={thread.id} initial={thread} initialDocuments={documents} />;
}
