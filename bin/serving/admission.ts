import type { IncomingMessage, ServerResponse } from "node:http";
import { openRequests } from "@/lib/lifecycle/health";
import { isFull, NO_PLACE } from "@/lib/runs/capacity";
import { settings } from "@/lib/settings";
import { refuse } from "./replies";

/** For each answer that may be running. */
const REQUESTS_PER_ANSWER = 8;
const ASKS_FOR_ANSWER = /^\/api\/v1\/(threads\/[^/]+\/(messages|retry)|approvals\/[^/?]+)(\?|$)/;

/** Open requests for an answer, among them those whose run has not begun yet. */
let asking = 0;

/**
 * Turns away what the server has no room for, before Next and before any query. Behind those, a refusal would wait in the
 * same queues as the work that it is meant to protect.
 */
export function admit(request: IncomingMessage, response: ServerResponse): boolean {
  const turnAway = (message: string): false => {
    refuse(response, "unavailable", message, { "retry-after": "2" });
    return false;
  };
  const most = settings().FOOTNOTE_MAX_ANSWERS;
  if (openRequests().count > Math.max(500, most * REQUESTS_PER_ANSWER))
    return turnAway("This server is too busy. Try again in a moment.");
  if (request.method !== "POST" || !ASKS_FOR_ANSWER.test(request.url ?? "")) return true;
  if (asking >= most || isFull()) return turnAway(NO_PLACE);
  asking++;
  response.once("close", () => asking--);
  return true;
}
