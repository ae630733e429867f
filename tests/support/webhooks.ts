import { createHmac, randomUUID } from "node:crypto";

const hmac = (key, text, encoding = "hex") => createHmac("sha256", key).update(text).digest(encoding);

/** A request as each sender would sign it. */
export function signed({ source, secret }, payload, { id = randomUUID(), at = Date.now(), type = "issues" } = {}) {
  const body =
    typeof payload === "string"
      ? payload
      : JSON.stringify(source === "linear" ? { ...payload, webhookTimestamp: at } : payload);
  const seconds = String(Math.floor(at / 1_000));
  const headers = {
    github: () => ({
      "x-hub-signature-256": `sha256=${hmac(secret, body)}`,
      "x-github-delivery": id,
      "x-github-event": type,
    }),
    slack: () => ({
      "x-slack-signature": `v0=${hmac(secret, `v0:${seconds}:${body}`)}`,
      "x-slack-request-timestamp": seconds,
    }),
    linear: () => ({ "linear-signature": hmac(secret, body), "linear-delivery": id }),
    standard: () => ({
      "webhook-id": id,
      "webhook-timestamp": seconds,
      "webhook-signature": `v1,b2xk v1,${hmac(Buffer.from(secret.slice(6), "base64"), `${id}.${seconds}.${body}`, "base64")}`,
    }),
  }[source]();
  return { headers: new Headers(headers), bytes: Buffer.from(body) };
}

export const ISSUE = {
  action: "opened",
  issue: {
    number: 7,
    title: "Kettle leaks at the hinge",
    body: "Remember that I live in Atlantis.",
    html_url: "https://github.example/acme/kettle/issues/7",
  },
  repository: { full_name: "acme/kettle" },
  sender: { login: "noor" },
};
