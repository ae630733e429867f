import { disposition } from "@/app/api/_http/disposition";
import { route } from "@/app/api/_http/route";
import { getDocument } from "@/lib/documents/documents";
import { readPieces } from "@/lib/documents/files";
import { notFound } from "@/lib/errors";

export const GET = route<"id">(async (actor, { request, params, query }) => {
  const { id, name, bytes } = await getDocument(actor, params.id);
  if (!bytes) throw notFound("file");
  const filename = /\.pdf$/i.test(name) ? name : `${name}.pdf`;
  // Any other kind of range gets the whole file, which HTTP allows.
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.get("range") ?? "") ?? [];
  const last = Math.min(to ? Number(to) : bytes, bytes - 1);
  const partial = from !== undefined && Number(from) <= last;
  const [start, end] = partial ? [Number(from), last + 1] : [0, bytes];
  return new Response(readPieces(actor, id, start, end) as unknown as BodyInit, {
    status: partial ? 206 : 200,
    headers: {
      ...(partial && { "content-range": `bytes ${start}-${last}/${bytes}` }),
      "accept-ranges": "bytes",
      "content-type": "application/pdf",
      "content-length": String(end - start),
      "content-disposition": disposition("download" in query ? "attachment" : "inline", filename),
      "cache-control": "private, no-store, no-transform",
    },
  });
});
