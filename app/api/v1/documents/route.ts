import { receivePdf } from "@/app/api/_http/multipart";
import { route } from "@/app/api/_http/route";
import { listDocuments } from "@/lib/documents/documents";
import { uploadToSpace } from "@/lib/documents/upload";

export const GET = route(async (actor, { query }) => ({ documents: await listDocuments(actor, query.spaceId) }), {
  ofSpace: true,
});
export const POST = route(
  (actor, { request, query }) => receivePdf(request, (upload) => uploadToSpace(actor, query.spaceId, upload)),
  { ofSpace: true },
);
