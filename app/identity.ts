import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { findActor } from "@/lib/access/profiles";
import { FootnoteError } from "@/lib/errors";

export type Actor = NonNullable<Awaited<ReturnType<typeof findActor>>>;

const COOKIE = "footnote-profile";

/** The profile that this browser has chosen. */
export const browserActor: () => Promise<Actor | undefined> = cache(async () =>
  findActor((await cookies()).get(COOKIE)?.value),
);

export async function chooseProfile(id: string): Promise<void> {
  (await cookies()).set(COOKIE, id, { httpOnly: true, sameSite: "lax", maxAge: 400 * 24 * 60 * 60 });
}

export async function pageActor(): Promise<Actor> {
  return (await browserActor()) ?? redirect("/welcome");
}

/** A request that names an identity is held to it, and never falls back on the cookie. */
export async function requestActor({ headers }: Request): Promise<Actor> {
  if (headers.has("authorization")) throw new FootnoteError("unauthorized", "That API key is not valid.");
  const actor = await (headers.has("x-profile") ? findActor(headers.get("x-profile")) : browserActor());
  if (!actor) throw new FootnoteError("unauthorized", "Send the id of an existing profile in the X-Profile header.");
  return actor;
}
