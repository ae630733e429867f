import type { ServerResponse } from "node:http";
import { type ErrorCode, statusOf } from "@/lib/errors";

/** An error in the API's form, for what is turned away before it reaches Next. */
export function refuse(response: ServerResponse, code: ErrorCode, message: string, headers: object = {}): void {
  response
    .writeHead(statusOf(code), { "content-type": "application/json", ...headers })
    .end(JSON.stringify({ error: { code, message } }));
}
