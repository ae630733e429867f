import { receiveDocument } from "@/app/api/_http/multipart";
import { route } from "@/app/api/_http/route";
import { listDocuments } from "@/lib/documents/documents";
import { uploadToSpace } from "@/lib/documents/upload";
import { paged } from "@/lib/paging";

export const GET = route(
  async (actor, { query }) => paged("documents", await listDocuments(actor, query.spaceId), query),
  {
    ofSpace: true,
  },
);
export const POST = route(
  (actor, { request, query }) => receiveDocument(request, (upload) => uploadToSpace(actor, query.spaceId, upload)),
  { ofSpace: true },
);
