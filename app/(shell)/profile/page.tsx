import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { ProfileForm } from "@/components/settings/profile-form";
import { getProfile } from "@/lib/access/profiles";

export const metadata: Metadata = { title: "Profile" };

export default async function ProfilePage(): Promise<ReactNode> {
  return <ProfileForm initial={await getProfile(await pageActor())} />;
}
