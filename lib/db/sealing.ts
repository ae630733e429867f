import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { settings } from "@/lib/settings";

/** Encrypts what Settings stores, with a secret that is kept out of the database, and so out of `pg_dump`. */

const CIPHER = "aes-256-gcm";
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

const secretPath = (): string => join(settings().FOOTNOTE_DATA_DIR, "secret");

/** Written aside and linked into place, so that no process ever reads half of it, or replaces another's. */
function createSecret(): void {
  const aside = `${secretPath()}.${process.pid}`;
  mkdirSync(settings().FOOTNOTE_DATA_DIR, { recursive: true, mode: 0o700 });
  writeFileSync(aside, randomBytes(32).toString("base64url"), { mode: 0o600, flush: true });
  try {
    linkSync(aside, secretPath());
  } catch (error) {
    if (!existsSync(secretPath())) throw error;
  } finally {
    rmSync(aside);
  }
}

/** The secret that the data folder keeps, where that is the one in use. */
export function folderSecret(): string | undefined {
  return settings().FOOTNOTE_SECRET || !existsSync(secretPath())
    ? undefined
    : readFileSync(secretPath(), "utf8").trim();
}

/** Each name has a key of its own, so a value that is moved to another row does not open. */
function keyFor(name: string, secret = settings().FOOTNOTE_SECRET ?? folderSecret()): Buffer {
  if (!secret) throw new Error("There is no secret.");
  return Buffer.from(hkdfSync("sha256", secret, "footnote stored settings", name, 32));
}

export function seal(name: string, text: string): string {
  if (!settings().FOOTNOTE_SECRET && !existsSync(secretPath())) createSecret();
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, keyFor(name), nonce);
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString("base64");
}

/** Undefined if the secret is missing, or is not the one that sealed it. */
export function unseal(name: string, sealed: string, secret?: string): string | undefined {
  const bytes = Buffer.from(sealed, "base64");
  try {
    const cipher = createDecipheriv(CIPHER, keyFor(name, secret), bytes.subarray(0, NONCE_BYTES));
    cipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]).toString();
  } catch {
    return undefined;
  }
}
