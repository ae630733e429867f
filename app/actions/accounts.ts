"use server";

import { cookies, headers } from "next/headers";
import { browserActor, browserAuth, browserClaims } from "@/app/identity";
import { setSuspended } from "@/lib/access/accounts/people";
import {
  changePassword,
  followLink,
  sendResetLink,
  sendSignInLink,
  signIn,
  signOut,
  signUp,
} from "@/lib/access/accounts/sign-in";
import { RETURN_COOKIE, returnPath } from "@/lib/access/return-path";
import { asPerson, attempt, type Result } from "./result";

/** The request guard has checked that this is Footnote's own. */
const origin = async (): Promise<string> => (await headers()).get("origin") ?? "";

async function keepReturnPath(form: object): Promise<void> {
  (await cookies()).set(RETURN_COOKIE, returnPath(Object(form).back), {
    httpOnly: true,
    sameSite: "lax",
    maxAge: 3_600,
  });
}

export async function signInAction(form: object): Promise<Result<void>> {
  return attempt(async () => signIn(await browserAuth(), form));
}

export async function signUpAction(form: object): Promise<Result<boolean>> {
  await keepReturnPath(form);
  return attempt(async () => signUp(await browserAuth(), form, await origin()));
}

export async function sendSignInLinkAction(form: object): Promise<Result<void>> {
  await keepReturnPath(form);
  return attempt(async () => sendSignInLink(await browserAuth(), form, await origin()));
}

export async function sendResetLinkAction(form: object): Promise<Result<void>> {
  return attempt(async () => sendResetLink(await browserAuth(), form, await origin()));
}

export async function followLinkAction(link: object): Promise<Result<void>> {
  return attempt(async () => followLink(await browserAuth(), link));
}

export async function changePasswordAction(form: object): Promise<Result<void>> {
  return asPerson(async (actor) =>
    changePassword(await browserAuth(), actor, (await browserClaims())?.session_id, form),
  );
}

export async function signOutAction(): Promise<Result<void>> {
  return attempt(async () => {
    const [actor, claims] = await Promise.all([browserActor(), browserClaims()]).catch(() => []);
    await signOut(await browserAuth(), actor, claims?.session_id);
    // The library keeps the cookies if it cannot reach Auth.
    const jar = await cookies();
    for (const { name } of jar.getAll()) if (name.startsWith("sb-")) jar.delete(name);
  });
}

export async function setSuspendedAction(id: string, suspended: boolean): Promise<Result<void>> {
  return asPerson((actor) => setSuspended(actor, id, { suspended }));
}
