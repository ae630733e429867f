import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { Welcome } from "@/components/settings/welcome";
import { listProfiles, withDistinctNames } from "@/lib/access/profiles";
import { hasAccounts } from "@/lib/settings";

export default async function WelcomePage(): Promise<ReactNode> {
  if (hasAccounts()) redirect("/sign-in");
  return <Welcome profiles={withDistinctNames(await listProfiles())} />;
}
