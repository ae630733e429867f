import type { Metadata } from "next";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { browserActor } from "@/app/identity";
import { SignIn } from "@/components/accounts/sign-in";
import { RETURN_COOKIE, returnPath } from "@/lib/access/return-path";
import { toErrorBody } from "@/lib/errors";
import { hasAccounts, settings } from "@/lib/settings";

export const metadata: Metadata = { title: "Sign in" };

/** The address holds a code and no words, so that no link can put words on this page. */
function failureOf(code: string | undefined): string | undefined {
  if (code === "forbidden") return "This account is not invited here, or has been suspended. Ask an administrator.";
  if (code === "unavailable") return "The sign-in service is not answering. Try again in a moment.";
  return (
    code && "That link has expired or been used, or was asked for in another browser. Sign in, or ask for a new one."
  );
}

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<Record<string, string | undefined>>;
}): Promise<ReactNode> {
  if (!hasAccounts()) redirect("/welcome");
  const { failed, token_hash, type, next } = await searchParams;
  const back = returnPath(next ?? (token_hash && (await cookies()).get(RETURN_COOKIE)?.value));
  const found = await browserActor().catch((error: unknown) => toErrorBody(error).message);
  // Following a link signs in, and this page is then drawn once more before the browser leaves it.
  if (typeof found === "object" && !token_hash) redirect(back);
  return (
    <SignIn
      problem={typeof found === "string" ? found : failureOf(failed)}
      link={token_hash ? { token_hash, type } : undefined}
      back={back}
      invitedOnly={settings().FOOTNOTE_SIGN_UP !== "open"}
    />
  );
}
