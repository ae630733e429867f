import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Turn } from "@/lib/runs/views";
import { until } from "./processes";

export class Refused extends Error {
  constructor(
    readonly status: number,
    body: string,
  ) {
    super(`${status} ${body.slice(0, 300)}`);
  }
}

export async function accepted(pending: Promise<Response>): Promise<Response> {
  const response = await pending;
  if (!response.ok) throw new Refused(response.status, await response.text());
  return response;
}

/** The JSON of each server-sent event. */
export async function* eventsOf<Event>({ body }: Response): AsyncGenerator<Event> {
  const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { data } of events ?? []) if (data !== "[DONE]") yield JSON.parse(data);
}

export interface Heard {
  /** Milliseconds from the request to the first text, to the last, and to the end of the run. */
  firstToken: number;
  lastToken: number;
  ended: number;
  streamed: string;
  turn?: Turn;
}

/** Someone who uses the HTTP API. Whatever is refused is thrown. */
export class Person {
  constructor(
    readonly url: string,
    readonly profileId: string,
  ) {}

  static async at(url: string): Promise<Person> {
    return new Person(url, (await new Person(url, "").call("/profiles", { name: "Benchmark" })).id);
  }

  request(path: string, body?: object, method = body ? "POST" : "GET", accept = "application/json"): Promise<Response> {
    return accepted(
      fetch(`${this.url}/api/v1${path}`, {
        method,
        headers: { accept, "x-profile": this.profileId },
        body: body instanceof FormData ? body : JSON.stringify(body),
        signal: AbortSignal.timeout(300_000),
      }),
    );
  }

  async call<Reply = { id: string }>(path: string, body?: object, method?: string): Promise<Reply> {
    return (await this.request(path, body, method)).json();
  }

  async thread(): Promise<string> {
    return (await this.call("/threads", {})).id;
  }

  /** Posts something that starts a run, and follows it. */
  async follow(path: string, body: object, on: { accepted?(): void; text?(): void } = {}): Promise<Heard> {
    const started = performance.now();
    const response = await this.request(path, body, "POST", "text/event-stream");
    on.accepted?.();
    const heard: Heard = { firstToken: Number.NaN, lastToken: Number.NaN, ended: Number.NaN, streamed: "" };
    for await (const { type, delta, data } of eventsOf<{ type: string; delta: string; data: Turn }>(response)) {
      if (type === "data-turn") heard.turn = data;
      if (type !== "text-delta") continue;
      if (!heard.streamed) {
        heard.firstToken = performance.now() - started;
        on.text?.();
      }
      heard.streamed += delta;
      heard.lastToken = performance.now() - started;
    }
    return { ...heard, ended: performance.now() - started };
  }

  say(threadId: string, text: string, on?: Parameters<Person["follow"]>[2]): Promise<Heard> {
    return this.follow(`/threads/${threadId}/messages`, { text }, on);
  }

  async upload(threadId: string, pdf: Uint8Array<ArrayBuffer>, name = "benchmark.pdf"): Promise<string> {
    const form = new FormData();
    form.set("file", new File([pdf], name));
    return (await this.call(`/threads/${threadId}/documents`, form)).id;
  }

  /** Waits until a document is at least so far, and resolves to its number of pages. */
  async whenDocument(id: string, least: "searchable" | "ready", seconds = 900): Promise<number> {
    const reached = async () => {
      const document = await this.call<{ status: string; pages: number; error?: string }>(`/documents/${id}`);
      return [least, "ready", "failed"].includes(document.status) && document;
    };
    const { status, error, pages } = await until(`a document is ${least}`, reached, seconds);
    if (status === "failed") throw new Error(error);
    return pages;
  }
}
