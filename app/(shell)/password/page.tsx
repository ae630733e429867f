import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageActor } from "@/app/identity";
import { PasswordForm } from "@/components/accounts/password-form";
import { hasAccounts } from "@/lib/settings";

export const metadata: Metadata = { title: "Password" };

export default async function PasswordPage(): Promise<ReactNode> {
  await pageActor();
  return hasAccounts() ? <PasswordForm /> : notFound();
}
