import type { ReactNode } from "react";
import { Welcome } from "@/components/settings/welcome";
import { listProfiles } from "@/lib/access/profiles";

export default async function WelcomePage(): Promise<ReactNode> {
  return <Welcome profiles={await listProfiles()} />;
}
