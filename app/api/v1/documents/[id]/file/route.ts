import { route } from "@/app/api/_http/route";
import { getDocument } from "@/lib/documents/documents";
import { readPieces } from "@/lib/documents/files";
import { notFound } from "@/lib/errors";

export const GET = route<"id">(async (actor, { params, query }) => {
  const { id, name, bytes } = await getDocument(actor, params.id);
  if (!bytes) throw notFound("file");
  const filename = encodeURIComponent(/\.pdf$/i.test(name) ? name : `${name}.pdf`).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return new Response(readPieces(actor, id) as unknown as BodyInit, {
    headers: {
      "content-type": "application/pdf",
      "content-length": String(bytes),
      "content-disposition": `${"download" in query ? "attachment" : "inline"}; filename*=UTF-8''${filename}`,
      "cache-control": "private, no-store",
    },
  });
});
