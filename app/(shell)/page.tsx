import type { ReactNode } from "react";
import { NewThread } from "@/components/chat/new-thread";

export default async function HomePage({ searchParams }: { searchParams: Promise<object> }): Promise<ReactNode> {
  return <NewThread temporary={"temporary" in (await searchParams)} />;
}
