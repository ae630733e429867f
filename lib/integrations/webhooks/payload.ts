import { createHash } from "node:crypto";
import { clip, oneLine, storable } from "@/lib/text";
import type { Signed, WebhookSource } from "./signatures";

export type Payload = Record<string, unknown>;

/** Deeper than any sender's. What is below is dropped, so that nothing later runs out of stack. */
const DEPTH = 16;

function shallow(value: unknown, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!depth) return null;
  if (Array.isArray(value)) return value.map((each) => shallow(each, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, shallow(each, depth - 1)]));
}

/** An id too long for a number stays as it was written. */
const keepDigits = (_: string, value: unknown, context?: { source?: string }): unknown =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;

/** Any body is a payload: JSON, a form (GitHub's default, and Slack's commands), or just text. */
export function readPayload({ headers, bytes }: Signed): Payload {
  const text = new TextDecoder().decode(bytes);
  const isForm = headers.get("content-type")?.includes("x-www-form-urlencoded") && !/^\s*[{[]/.test(text);
  const form = isForm ? new URLSearchParams(text) : undefined;
  try {
    const value = shallow(JSON.parse(form?.get("payload") ?? text, keepDigits), DEPTH);
    return typeof value === "object" && value && !Array.isArray(value) ? (value as Payload) : { data: value };
  } catch {
    return form ? Object.fromEntries(form) : { text };
  }
}

/** The text or number at the first of some dotted paths that has one. */
export function textAt(payload: unknown, ...paths: string[]): string {
  for (const path of paths) {
    const value = path.split(".").reduce((within, key) => Object(within)[key], payload);
    if ((typeof value === "string" && value.trim()) || typeof value === "number") return storable(String(value)).trim();
  }
  return "";
}

export interface Identity {
  type: string;
  externalId: string | null;
  /** The same for the same happening. Two senders' ids are not signed, so an id alone would not stop a replay. */
  fingerprint: string;
}

export function identify(source: WebhookSource, { headers }: Signed, payload: Payload): Identity {
  const { webhookTimestamp: _, ...untimed } = payload;
  const [type, id, happening] = (
    {
      github: [headers.get("x-github-event"), headers.get("x-github-delivery"), payload],
      slack: [textAt(payload, "event.type", "command", "type"), textAt(payload, "event_id"), payload.event ?? payload],
      linear: [textAt(payload, "type"), headers.get("linear-delivery"), untimed],
      standard: [textAt(payload, "type"), headers.get("webhook-id"), payload],
    } as const
  )[source];
  return {
    type: clip(oneLine(storable(type ?? "")), 100) || "event",
    externalId: id ? clip(storable(id), 200) : null,
    fingerprint: createHash("sha256").update(JSON.stringify(happening)).digest("base64url"),
  };
}
