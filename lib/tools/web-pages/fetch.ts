import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction } from "node:net";
import { Agent, fetch, type Response } from "undici";
import { FootnoteError } from "@/lib/errors";
import { LIMITS, sizeOf } from "@/lib/limits";
import { failureOfConnection, failureOfStatus, fetchFailed } from "./failures";
import { checkAddress, type FetchPolicy, type Resolver } from "./guard";

export interface Download {
  /** Where the redirects ended. */
  address: string;
  contentType: string | null;
  contentDisposition: string | null;
  /** Decompressed. It throws once it passes the limit. */
  content: AsyncIterable<Uint8Array>;
}

export interface FetchOptions {
  policy: FetchPolicy;
  bytes: number;
  /** For all of it: names, redirects and content. */
  seconds: number;
  signal: AbortSignal;
  resolve?: Resolver;
}

const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; Footnote)",
  accept: "text/html,application/xhtml+xml,*/*;q=0.8",
};
const REDIRECTS = [301, 302, 303, 307, 308];

const systemResolver: Resolver = async (name) => (await lookup(name, { all: true })).map(({ address }) => address);

/** Connects to these addresses whatever the name resolves to by now, and through no proxy. TLS still checks the name. */
function agentPinnedTo(addresses: string[]): Agent {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  const pinned: LookupFunction = (_name, _options, callback) => process.nextTick(callback, null, found);
  return new Agent({ connect: { lookup: pinned, autoSelectFamily: true } });
}

/** The system's resolver cannot be cancelled, so it is left behind. */
function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  const { promise, resolve, reject } = Promise.withResolvers<Value>();
  const abort = (): void => reject(signal.reason);
  signal.addEventListener("abort", abort);
  work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  return promise;
}

async function follow(
  address: string,
  { policy, signal, resolve = systemResolver }: FetchOptions,
  agents: Agent[],
): Promise<Response> {
  let url = new URL(address);
  for (let redirects = 0; redirects <= LIMITS.fetchRedirects; redirects++) {
    signal.throwIfAborted();
    const checked = checkAddress(url, policy, resolve).catch((error: FootnoteError) => {
      throw redirects
        ? new FootnoteError(error.code, `It leads on to ${url.host || url.protocol}. ${error.message}`)
        : error;
    });
    const dispatcher = agentPinnedTo(await unlessAborted(checked, signal));
    agents.push(dispatcher);
    const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: "manual" });
    if (response.ok) return response;
    await response.body?.cancel().catch(() => {});
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    // A header is given byte by byte, and browsers read this one as UTF-8.
    const next = location && URL.parse(Buffer.from(location, "latin1").toString(), url.href);
    if (!next) throw failureOfStatus(response.status);
    url = next;
  }
  throw fetchFailed(`It redirects more than ${LIMITS.fetchRedirects} times. It may need a login, or cookies.`);
}

/**
 * Gets an address with no cookies or credentials, and lends what comes to `use`. The guard checks every redirect. Call it
 * only with the person's approval.
 */
export async function fetchAddress<Result>(
  address: string,
  options: FetchOptions,
  use: (download: Download) => Promise<Result>,
): Promise<Result> {
  const deadline = AbortSignal.timeout(options.seconds * 1_000);
  const signal = AbortSignal.any([options.signal, deadline]);
  const tooLarge = (): FootnoteError =>
    new FootnoteError("too_large", `It is larger than ${sizeOf(options.bytes)}, which is the limit.`);
  const explain = (error: unknown): never => {
    options.signal.throwIfAborted();
    if (deadline.aborted) throw fetchFailed(`It did not arrive within ${options.seconds} seconds. Try again later.`);
    throw failureOfConnection(error);
  };
  async function* bounded({ body }: Response): AsyncGenerator<Uint8Array> {
    let size = 0;
    try {
      for await (const chunk of body ?? []) {
        size += chunk.length;
        if (size > options.bytes) throw tooLarge();
        yield chunk;
      }
    } catch (error) {
      explain(error);
    }
  }

  const agents: Agent[] = [];
  try {
    const response = await follow(address, { ...options, signal }, agents).catch(explain);
    const { headers } = response;
    if (Number(headers.get("content-length")) > options.bytes) throw tooLarge();
    return await use({
      address: response.url,
      contentType: headers.get("content-type"),
      contentDisposition: headers.get("content-disposition"),
      content: bounded(response),
    });
  } finally {
    await Promise.all(agents.map((agent) => agent.destroy()));
  }
}
