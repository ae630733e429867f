import { createHash } from "node:crypto";

/**
 * An imported row's id is worked out, never drawn, so that importing it again finds it there. It is what is the same
 * in every profile, XOR the profile's id. So a conversation has one id in a profile by whichever way it came: from its
 * export, or through the archives of any number of other profiles.
 */

const toNumber = (id: string): bigint => BigInt(`0x${id.replaceAll("-", "")}`);
const toId = (number: bigint): string =>
  number
    .toString(16)
    .padStart(32, "0")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

/** Left as the profile's id has them, which keeps the result a well-formed UUID. */
const VERSION_BITS = toNumber("00000000-0000-f000-c000-000000000000");

/** The id of a thread, from its external id, or of a message, from its thread's and its own. */
export function importedId(profileId: string, ...externalIds: string[]): string {
  const hash = createHash("sha256").update(JSON.stringify(externalIds)).digest("hex").slice(0, 32);
  return toId((toNumber(hash) & ~VERSION_BITS) ^ toNumber(profileId));
}

/** Turns the ids in one profile's archive into those of another. Within one profile it changes nothing. */
export function idMover(fromProfileId: string, toProfileId: string): (id: string) => string {
  const difference = toNumber(fromProfileId) ^ toNumber(toProfileId);
  return (id) => toId(toNumber(id) ^ difference);
}

/** Stands in for an external id that is missing, or too long for an index. */
export const digestOf = (...content: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(content)).digest("base64url");
