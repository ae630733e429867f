import { type Actor, requestActor } from "@/app/identity";
import { countRequest } from "@/lib/access/allowances";
import { assertAdministrator } from "@/lib/access/rights";
import { keepTimeZone } from "@/lib/access/time-zone";
import { FootnoteError, isFootnoteError, statusOf, toErrorBody } from "@/lib/errors";
import { parseTimeZone, TIME_ZONE_HEADER } from "@/lib/time-zones";

/** Room for the longest message, with every character escaped. */
const MAX_JSON_BYTES = 2 * 1024 * 1024;

export interface Call<Param extends string> {
  request: Request;
  params: Record<Param, string>;
  query: Record<string, string>;
  /** The JSON body. An empty one counts as `{}`. */
  body(): Promise<unknown>;
}

type Handler<Param extends string> = (
  request: Request,
  context: { params: Promise<Record<Param, string>> },
) => Promise<Response>;

export async function readBytes(request: Request, most: number, tooLarge: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Read to the end even when it is too large: a client that is cut off while sending never sees the reply.
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size <= most) chunks.push(chunk);
  }
  if (size > most) throw new FootnoteError("too_large", tooLarge);
  return Buffer.concat(chunks);
}

async function readJson(request: Request): Promise<unknown> {
  const bytes = await readBytes(
    request,
    MAX_JSON_BYTES,
    "The request is larger than 2 MB. A message can have at most 100,000 characters.",
  );
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim() || "{}");
  } catch {
    throw new FootnoteError("invalid_request", "The request's body must be JSON, in UTF-8.");
  }
}

/** The body, with the key from an `Idempotency-Key` header. */
export async function withIdempotencyKey({ request, body }: Call<never>): Promise<unknown> {
  const [given, idempotencyKey] = [await body(), request.headers.get("idempotency-key")];
  return idempotencyKey && typeof given === "object" && given && !Array.isArray(given)
    ? { idempotencyKey, ...given }
    : given;
}

/** A route that needs no identity. What `work` returns is sent as JSON, and nothing as `{ok: true}`. */
export function openRoute<Param extends string = never>(work: (call: Call<Param>) => Promise<unknown>): Handler<Param> {
  return async (request, context) => {
    try {
      const query = Object.fromEntries(new URL(request.url).searchParams);
      const result = await work({ request, params: await context.params, query, body: () => readJson(request) });
      return result instanceof Response
        ? result
        : Response.json(result ?? { ok: true }, { headers: { "cache-control": "no-store" } });
    } catch (cause) {
      const error = toErrorBody(cause);
      const headers = new Headers();
      if (isFootnoteError(cause) && cause.retrySeconds) headers.set("retry-after", String(cause.retrySeconds));
      else if (error.code === "unavailable") headers.set("retry-after", "2");
      if (error.code === "unauthorized") headers.set("www-authenticate", "Bearer");
      return Response.json({ error }, { status: statusOf(error.code), headers });
    }
  };
}

/** Who may call a route. By default that is any person, and for all but a GET not with a read-only key. */
interface Access {
  /** It touches only a space's memory or documents, so a key to one space may call it. */
  ofSpace?: boolean;
  /** It changes nothing, whatever its method. */
  reads?: boolean;
  administrator?: boolean;
}

export function route<Param extends string = never>(
  work: (actor: Actor, call: Call<Param>) => Promise<unknown>,
  { ofSpace, reads, administrator }: Access = {},
): Handler<Param> {
  return openRoute<Param>(async (call) => {
    const actor = await requestActor(call.request);
    await countRequest(actor);
    if (actor.key?.spaceId && !ofSpace)
      throw new FootnoteError("forbidden", "This key opens only one space’s memory and documents.");
    if (actor.key?.readOnly && !reads && !/^(GET|HEAD)$/.test(call.request.method))
      throw new FootnoteError("forbidden", "This key can only read.");
    if (administrator) assertAdministrator(actor);
    // A zone that is not known here is ignored: a client may have a newer list, and sends its zone unasked.
    const timeZone = parseTimeZone(call.request.headers.get(TIME_ZONE_HEADER));
    if (!timeZone) return work(actor, call);
    if (!/^(GET|HEAD)$/.test(call.request.method)) await keepTimeZone(actor, timeZone);
    return work({ ...actor, timeZone }, call);
  });
}
