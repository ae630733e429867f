import { disposition } from "./disposition";

interface File {
  name: string;
  mime: string;
  bytes: number;
  inline: boolean;
  read(start: number, end: number): AsyncIterable<Buffer>;
}

/** A stored file, or the range of it that was asked for. Any other kind of range gets the whole file, which HTTP allows. */
export function fileReply(request: Request, { name, mime, bytes, inline, read }: File): Response {
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.get("range") ?? "") ?? [];
  const last = Math.min(to ? Number(to) : bytes, bytes - 1);
  const partial = from !== undefined && Number(from) <= last;
  const [start, end] = partial ? [Number(from), last + 1] : [0, bytes];
  return new Response(read(start, end) as unknown as BodyInit, {
    status: partial ? 206 : 200,
    headers: {
      ...(partial && { "content-range": `bytes ${start}-${last}/${bytes}` }),
      "accept-ranges": "bytes",
      "content-type": mime,
      "content-length": String(end - start),
      "content-disposition": disposition(inline ? "inline" : "attachment", name),
      "cache-control": "private, no-store, no-transform",
    },
  });
}
