import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Library } from "@/components/documents/library";
import { listSpaces } from "@/lib/access/spaces";
import { listDocuments } from "@/lib/documents/documents";

export const metadata: Metadata = { title: "Documents" };

export default async function DocumentsPage({
  searchParams,
}: {
  searchParams: Promise<{ space?: string }>;
}): Promise<ReactNode> {
  const [actor, { space }] = await Promise.all([pageActor(), searchParams]);
  const spaceId = (await listSpaces(actor)).find(({ id }) => id === space)?.id ?? actor.profileId;
  return <Library key={spaceId} spaceId={spaceId} initial={await listDocuments(actor, spaceId)} />;
}
