import { receiveDocument } from "@/app/api/_http/multipart";
import { route } from "@/app/api/_http/route";
import { listAttached } from "@/lib/documents/documents";
import { uploadDocument } from "@/lib/documents/upload";
import { paged } from "@/lib/paging";

export const GET = route<"id">(async (actor, { params, query }) =>
  paged("documents", await listAttached(actor, params.id), query),
);
export const POST = route<"id">((actor, { request, params }) =>
  receiveDocument(request, (upload) => uploadDocument(actor, params.id, upload)),
);
