import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { AuditLog } from "@/components/accounts/audit-log";
import { People } from "@/components/accounts/people";
import { Page } from "@/components/ui/page";
import { listPeople } from "@/lib/access/accounts/people";
import { hasAccounts, settings } from "@/lib/settings";

export const metadata: Metadata = { title: "Administration" };

export default async function AdminPage(): Promise<ReactNode> {
  const actor = await pageActor();
  if (!actor.administrator) notFound();
  return (
    <Page
      title="Administration"
      lead="What happens on this server. Nobody’s threads, memories or documents can be read from here."
    >
      {hasAccounts() && (
        <People initial={await listPeople(actor)} invitedOnly={settings().FOOTNOTE_SIGN_UP === "invited"} />
      )}
      <AuditLog />
    </Page>
  );
}
