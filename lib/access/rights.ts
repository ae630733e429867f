import type { Actor, Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";
import { hasAccounts, settings } from "@/lib/settings";

/** The database decides who may do what. These ask it first, so that a refusal comes with its reason. */

export function isAdministrator(email: string | null): boolean {
  return !hasAccounts() || (email !== null && settings().FOOTNOTE_ADMIN_EMAILS.includes(email));
}

export function assertAdministrator({ administrator }: Actor): void {
  if (!administrator) throw new FootnoteError("forbidden", "Only this server’s administrators can do that.");
}

export async function readableSpaces(tx: Transaction): Promise<string[]> {
  return (await tx<{ spaceId: string }[]>`select space_id from readable_spaces`).map(({ spaceId }) => spaceId);
}

export async function canWrite(tx: Transaction, spaceId: string): Promise<boolean> {
  return (await tx`select from writable_spaces where space_id = ${spaceId}`).count > 0;
}

/** Returns the id in its stored form. */
export async function assertReadable(tx: Transaction, spaceId: unknown): Promise<string> {
  const id = parseId(spaceId, "space");
  if (!(await tx`select from readable_spaces where space_id = ${id}`).count) throw notFound("space");
  return id;
}

export async function assertWritable(tx: Transaction, spaceId: string): Promise<void> {
  if (await canWrite(tx, parseId(spaceId, "space"))) return;
  await assertReadable(tx, spaceId);
  throw new FootnoteError("forbidden", "You can read this space, but not change what is in it.");
}

export async function assertAdministers(tx: Transaction, spaceId: unknown): Promise<string> {
  const id = await assertReadable(tx, spaceId);
  if (!(await tx`select from administered_spaces where space_id = ${id}`).count)
    throw new FootnoteError("forbidden", "Only an admin of a team or an organisation can do that.");
  return id;
}
