import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Thread } from "@/components/chat/thread";
import { viewThread } from "@/lib/chat/views";
import { listAttached } from "@/lib/documents/documents";
import { isFootnoteError } from "@/lib/errors";

export default async function ThreadPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const [actor, { id }] = await Promise.all([pageActor(), params]);
  const [thread, documents] = await Promise.all([viewThread(actor, id), listAttached(actor, id)]).catch(
    (error: unknown) => {
      if (isFootnoteError(error) && error.code === "not_found") notFound();
      throw error;
    },
  );
  return <Thread key={thread.id} initial={thread} initialDocuments={documents} />;
}
