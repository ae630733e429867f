import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { SpacePage } from "@/components/spaces/space-page";
import { getSpace } from "@/lib/access/spaces";
import { unlessRefused } from "@/lib/errors";

export const metadata: Metadata = { title: "Space" };

export default async function OneSpacePage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const space = await getSpace(await pageActor(), (await params).id).catch(unlessRefused);
  if (!space || space.kind === "personal") redirect("/spaces");
  return <SpacePage key={space.id} space={space} />;
}
