import { logSink } from "./log";
import { outageOf } from "./outages";

const STATUS = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  model_unavailable: 409,
  too_large: 413,
  not_a_pdf: 415,
  not_connected: 422,
  limit_reached: 429,
  internal: 500,
  provider_failed: 502,
  prompt_too_large: 502,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS;

export interface ErrorBody {
  code: ErrorCode;
  message: string;
}

/** An error whose message is written for the person: what happened, and what to do next. */
export class FootnoteError extends Error {
  override readonly name = "FootnoteError";
  /** When a limit has been reached: how long until it is worth trying again. */
  retrySeconds?: number;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Goes by name, because Next loads this module more than once and `instanceof` would miss the other copies. */
export function isFootnoteError(error: unknown): error is FootnoteError {
  return error instanceof Error && error.name === "FootnoteError";
}

/** For `catch`: a refusal comes to nothing, and anything unexpected is thrown on. */
export function unlessRefused(error: unknown): undefined {
  if (!isFootnoteError(error)) throw error;
}

export function notFound(thing: string): FootnoteError {
  return new FootnoteError("not_found", `That ${thing} does not exist, or has been deleted.`);
}

export function limitReached(message: string, retrySeconds: number): FootnoteError {
  return Object.assign(new FootnoteError("limit_reached", message), {
    retrySeconds: Math.max(1, Math.ceil(retrySeconds)),
  });
}

export function statusOf(code: ErrorCode): number {
  return STATUS[code];
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return String(typeof error === "object" && error && "message" in error ? error.message : error);
}

/** The code that Node and the database drivers put on their errors. */
export function systemCodeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

export function logError(during: string, error: unknown): void {
  const { write } = logSink();
  if (write) write("error", during, { error });
  else console.error(`[footnote] ${during}: ${messageOf(error)}`);
}

export function unavailable(message: string, retrySeconds = 2): FootnoteError {
  return Object.assign(new FootnoteError("unavailable", message), { retrySeconds });
}

/** What may be shown for any error. An unexpected one is logged, and its details stay on the server. */
export function toErrorBody(error: unknown): ErrorBody {
  if (isFootnoteError(error)) return { code: error.code, message: error.message };
  logError("unexpected error", error);
  const outage = outageOf(systemCodeOf(error), messageOf(error));
  if (outage) return { code: "unavailable", message: outage };
  return { code: "internal", message: "Something went wrong. Try again; the server's log has the details." };
}
