import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { NewThread } from "@/components/chat/new-thread";

export default async function HomePage({ searchParams }: { searchParams: Promise<object> }): Promise<ReactNode> {
  await pageActor();
  return <NewThread temporary={"temporary" in (await searchParams)} />;
}
