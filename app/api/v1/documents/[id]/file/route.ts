import { fileReply } from "@/app/api/_http/file-reply";
import { route } from "@/app/api/_http/route";
import { getDocument } from "@/lib/documents/documents";
import { readPieces } from "@/lib/documents/files";
import { notFound } from "@/lib/errors";

export const GET = route<"id">(
  async (actor, { request, params, query }) => {
    const { id, name, bytes } = await getDocument(actor, params.id);
    if (!bytes) throw notFound("file");
    return fileReply(request, {
      name: /\.pdf$/i.test(name) ? name : `${name}.pdf`,
      mime: "application/pdf",
      bytes,
      inline: !("download" in query),
      read: (start, end) => readPieces(actor, id, start, end),
    });
  },
  { ofSpace: true },
);
