import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { originOf } from "@/app/api/_http/origin";
import { pageActor } from "@/app/identity";
import { Webhooks } from "@/components/integrations/webhooks";
import { listWebhooks } from "@/lib/integrations/webhooks/endpoints";

export const metadata: Metadata = { title: "Webhooks" };

export default async function WebhooksPage(): Promise<ReactNode> {
  return <Webhooks initial={await listWebhooks(await pageActor())} origin={originOf(await headers())} />;
}
