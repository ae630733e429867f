import type { ReactNode } from "react";
import { NewThread } from "@/components/chat/new-thread";

export default function HomePage(): ReactNode {
  return <NewThread />;
}
