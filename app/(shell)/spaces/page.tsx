import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { SpaceList } from "@/components/spaces/space-list";

export const metadata: Metadata = { title: "Spaces" };

export default async function SpacesPage(): Promise<ReactNode> {
  await pageActor();
  return <SpaceList />;
}
