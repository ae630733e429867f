import { createHmac, timingSafeEqual } from "node:crypto";

export const SOURCES = ["github", "slack", "linear", "standard"] as const;
export type WebhookSource = (typeof SOURCES)[number];

/** A request as it arrived. */
export interface Signed {
  headers: Headers;
  bytes: Buffer;
}

const hmac = (key: string | Buffer, prefix: string, bytes: Buffer): Buffer =>
  createHmac("sha256", key).update(prefix).update(bytes).digest();

function same(given: string | null, expected: string): boolean {
  const [a, b] = [Buffer.from(given ?? ""), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

export const standardKey = (secret: string): Buffer => Buffer.from(secret.replace(/^whsec_/, ""), "base64");

export const IS_GENUINE: Record<WebhookSource, (request: Signed, secret: string) => boolean> = {
  github: ({ headers, bytes }, secret) =>
    same(headers.get("x-hub-signature-256"), `sha256=${hmac(secret, "", bytes).toString("hex")}`),
  slack: ({ headers, bytes }, secret) =>
    same(
      headers.get("x-slack-signature"),
      `v0=${hmac(secret, `v0:${headers.get("x-slack-request-timestamp")}:`, bytes).toString("hex")}`,
    ),
  linear: ({ headers, bytes }, secret) =>
    same(headers.get("linear-signature"), hmac(secret, "", bytes).toString("hex")),
  standard({ headers, bytes }, secret) {
    const digest = hmac(
      standardKey(secret),
      `${headers.get("webhook-id")}.${headers.get("webhook-timestamp")}.`,
      bytes,
    );
    return (headers.get("webhook-signature") ?? "")
      .split(" ")
      .some((given) => same(given, `v1,${digest.toString("base64")}`));
  },
};

/** Whether a genuine request was signed recently enough. GitHub signs no time. */
export function isFresh(
  source: WebhookSource,
  { headers }: Signed,
  payload: Record<string, unknown>,
  now: number,
): boolean {
  const within = (time: number, seconds: number): boolean => Math.abs(now - time) <= seconds * 1_000;
  if (source === "github") return true;
  if (source === "linear") return within(Number(payload.webhookTimestamp), 60);
  return within(
    Number(headers.get(source === "slack" ? "x-slack-request-timestamp" : "webhook-timestamp")) * 1_000,
    300,
  );
}
