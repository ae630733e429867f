import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Appearance } from "@/components/settings/appearance";
import { Permissions } from "@/components/settings/permissions";
import { Providers } from "@/components/settings/providers";
import { Tools } from "@/components/settings/tools";
import { Usage } from "@/components/settings/usage";
import { Page } from "@/components/ui/page";
import { listPermissions } from "@/lib/chat/permissions";
import { listConnections } from "@/lib/lifecycle/connections";
import { viewTools } from "@/lib/tools/overview";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  const actor = await pageActor();
  const [connections, tools, permissions] = await Promise.all([listConnections(), viewTools(), listPermissions(actor)]);
  return (
    <Page title="Settings" lead="Changes apply at once. Models, web search and tools are shared by every profile here.">
      <Providers initial={connections} />
      <Tools initial={tools} />
      <Permissions initial={permissions} />
      <Usage />
      <Appearance />
    </Page>
  );
}
