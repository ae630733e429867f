import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Library } from "@/components/documents/library";
import { listDocuments } from "@/lib/documents/documents";

export const metadata: Metadata = { title: "Documents" };

export default async function DocumentsPage(): Promise<ReactNode> {
  return <Library initial={await listDocuments(await pageActor())} />;
}
