import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { Appearance } from "@/components/settings/appearance";
import { Permissions } from "@/components/settings/permissions";
import { Providers } from "@/components/settings/providers";
import { Usage } from "@/components/settings/usage";
import { Page } from "@/components/ui/page";
import { listPermissions } from "@/lib/chat/permissions";
import { listConnections } from "@/lib/lifecycle/connections";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  const actor = await pageActor();
  const [connections, permissions] = await Promise.all([listConnections(), listPermissions(actor)]);
  return (
    <Page title="Settings" lead="Changes apply at once. Models and web search are shared by every profile here.">
      <Providers initial={connections} />
      <Permissions initial={permissions} />
      <Usage />
      <Appearance />
    </Page>
  );
}
