import { join } from "node:path";
import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { originOf } from "@/app/api/_http/origin";
import { pageActor } from "@/app/identity";
import { Allowances } from "@/components/settings/allowances";
import { Appearance } from "@/components/settings/appearance";
import { Keys } from "@/components/settings/keys";
import { Permissions } from "@/components/settings/permissions";
import { Providers } from "@/components/settings/providers";
import { Tools } from "@/components/settings/tools";
import { Usage } from "@/components/settings/usage";
import { Page } from "@/components/ui/page";
import { readAllowances } from "@/lib/access/allowances";
import { listKeys } from "@/lib/access/keys";
import { listConnections } from "@/lib/lifecycle/connections";
import { listPermissions } from "@/lib/runs/permissions";
import { hasAccounts, settings } from "@/lib/settings";
import { viewTools } from "@/lib/tools/overview";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(): Promise<ReactNode> {
  const actor = await pageActor();
  const [connections, tools, permissions, keys, allowances] = await Promise.all([
    actor.administrator && listConnections(),
    actor.administrator && viewTools(),
    listPermissions(actor),
    listKeys(actor),
    readAllowances(actor),
  ]);
  // With accounts, people are at other computers, and the server's paths are not theirs to know.
  const command = hasAccounts()
    ? ["footnote"]
    : [process.execPath, join(settings().FOOTNOTE_PACKAGE_DIR, "bin", "footnote.js")];
  const shared = actor.administrator ? "shared by everyone here" : "set by this server’s administrators";
  return (
    <Page title="Settings" lead={`Changes apply at once. Models, web search and tools are ${shared}.`}>
      {connections && <Providers initial={connections} />}
      {tools && <Tools initial={tools} />}
      <Permissions initial={permissions} />
      <Keys initial={keys} reach={{ origin: originOf(await headers()), command }} />
      <Allowances {...allowances} />
      <Usage />
      <Appearance />
    </Page>
  );
}
