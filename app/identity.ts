import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { type Auth, authClient, authIsDown } from "@/lib/access/accounts/client";
import { AUTH_DOWN, TOKEN_HEADER } from "@/lib/access/accounts/cookies";
import { actorForClaims } from "@/lib/access/accounts/people";
import { type Claims, verifyToken } from "@/lib/access/accounts/tokens";
import { actorForKey, KEY_PREFIX } from "@/lib/access/keys";
import { findActor } from "@/lib/access/profiles";
import { PATH_HEADER, returnPath } from "@/lib/access/return-path";
import { FootnoteError, unlessRefused } from "@/lib/errors";
import { hasAccounts } from "@/lib/settings";

export type Actor = NonNullable<Awaited<ReturnType<typeof findActor>>>;

const COOKIE = "footnote-profile";

export const browserClaims: () => Promise<Claims | undefined> = cache(async () => {
  const token = hasAccounts() && (await headers()).get(TOKEN_HEADER);
  if (token === AUTH_DOWN) throw authIsDown();
  return token ? verifyToken(token) : undefined;
});

/** Who is signed in, or in local mode the profile that this browser has chosen. */
export const browserActor: () => Promise<Actor | undefined> = cache(async () => {
  if (!hasAccounts()) return findActor((await cookies()).get(COOKIE)?.value);
  const claims = await browserClaims();
  return claims && actorForClaims(claims);
});

export async function chooseProfile(id: string): Promise<void> {
  (await cookies()).set(COOKIE, id, { httpOnly: true, sameSite: "lax", maxAge: 400 * 24 * 60 * 60 });
}

/** Supabase Auth on this browser's cookies, for an action or a route. */
export async function browserAuth(): Promise<Auth> {
  const jar = await cookies();
  const secure = (await headers()).get("x-forwarded-proto")?.startsWith("https");
  return authClient(
    {
      getAll: () => jar.getAll(),
      setAll: (all) => void all.map(({ name, value, options }) => jar.set(name, value, options)),
    },
    secure,
  );
}

/** The sign-in page says why someone is refused. */
export async function pageActor(): Promise<Actor> {
  const actor = await browserActor().catch(unlessRefused);
  if (actor) return actor;
  const next = returnPath((await headers()).get(PATH_HEADER));
  return redirect(hasAccounts() ? `/sign-in${next === "/" ? "" : `?${new URLSearchParams({ next })}`}` : "/welcome");
}

async function bearerActor(header: string): Promise<Actor> {
  const [, secret = ""] = /^Bearer +(\S+)$/i.exec(header) ?? [];
  const claims = hasAccounts() && !secret.startsWith(KEY_PREFIX) ? await verifyToken(secret) : undefined;
  return (claims && (await actorForClaims(claims))) ?? actorForKey(secret);
}

/** A request that names an identity is held to it, and never falls back on the cookie. */
export async function requestActor({ headers }: Request): Promise<Actor> {
  const authorization = headers.get("authorization");
  if (authorization !== null) return bearerActor(authorization);
  const actor = await (headers.has("x-profile") ? findActor(headers.get("x-profile")) : browserActor());
  if (actor) return actor;
  throw new FootnoteError(
    "unauthorized",
    hasAccounts()
      ? "Sign in, or send an API key as a bearer token."
      : "Send an API key as a bearer token, or the id of an existing profile in the X-Profile header.",
  );
}
