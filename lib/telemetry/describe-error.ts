import { clip } from "@/lib/text";

/** Node, Postgres and our own code put a value in quotes, if they repeat it at all. Other libraries promise nothing. */
const PLAIN_SPOKEN = /^(Error|TypeError|RangeError|ReferenceError|SyntaxError|TimeoutError|PostgresError|error)$/;
/** An address can hold a key, a password or a query. */
const QUOTED = /(?:["“`]|(?<!\w)'|(?<=:\/\/))[\s\S]*/;

export interface ErrorDescription {
  type: string;
  code?: string;
  status?: number;
  /** Up to its first quotation or address. */
  message?: string;
  at?: string[];
  cause?: ErrorDescription;
}

/** What can be logged of an error without repeating what someone wrote. */
export function describeError(error: unknown, depth = 0): ErrorDescription {
  if (typeof error === "string") return { type: "Error", message: clip(error.replace(QUOTED, "…"), 300) };
  if (!(error instanceof Error)) return { type: typeof error };
  const { name, message, stack = "", code, statusCode, errors } = error as Error & Record<string, unknown>;
  const cause = error.cause ?? (Array.isArray(errors) ? errors[0] : undefined);
  // A message can have lines that look like frames.
  const frames = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length) : "";
  return {
    type: name,
    code: typeof code === "string" && /^[\w-]{1,40}$/.test(code) ? code : undefined,
    status: typeof statusCode === "number" ? statusCode : undefined,
    message: PLAIN_SPOKEN.test(name) ? describeError(message).message : undefined,
    at: frames.match(/(?<=^ +at ).*/gm)?.slice(0, 6),
    cause: cause instanceof Error && depth < 2 ? describeError(cause, depth + 1) : undefined,
  };
}
