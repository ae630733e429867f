import { fileReply } from "@/app/api/_http/file-reply";
import { route } from "@/app/api/_http/route";
import { getDocument } from "@/lib/documents/documents";
import { readPieces } from "@/lib/documents/files";
import { FORMATS, formatNamed } from "@/lib/documents/formats";
import { notFound } from "@/lib/errors";

export const GET = route<"id">(
  async (actor, { request, params, query }) => {
    const { id, name, bytes, format } = await getDocument(actor, params.id);
    if (!bytes) throw notFound("file");
    const facts = format && FORMATS[format];
    // A browser would run the scripts of a web page that it was given to show.
    const isInert = facts && ["pages", "picture", "recording"].includes(facts.view);
    return fileReply(request, {
      name: !facts || formatNamed(name) === format ? name : `${name}.${facts.extensions[0]}`,
      mime: facts?.mime ?? "application/octet-stream",
      bytes,
      inline: Boolean(isInert) && !("download" in query),
      read: (start, end) => readPieces(actor, id, start, end),
    });
  },
  { ofSpace: true },
);
