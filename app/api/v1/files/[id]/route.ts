import { fileReply } from "@/app/api/_http/file-reply";
import { route } from "@/app/api/_http/route";
import { getToolFile, readToolFile } from "@/lib/tools/files";
import { mediaKind } from "@/lib/tools/parts";

/** A tool chose the type, so nothing opens as a page, and what is not media cannot pass for a script. */
export const GET = route<"id">(async (actor, { request, params }) => {
  const { id, name, mime, bytes } = await getToolFile(actor, params.id);
  return fileReply(request, {
    name,
    mime: mediaKind(mime) || mime === "text/csv" ? mime : "application/octet-stream",
    bytes,
    inline: false,
    read: (start, end) => readToolFile(actor, id, start, end),
  });
});
