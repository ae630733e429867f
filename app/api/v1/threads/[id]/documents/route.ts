import { receivePdf } from "@/app/api/_http/multipart";
import { route } from "@/app/api/_http/route";
import { listAttached } from "@/lib/documents/documents";
import { uploadDocument } from "@/lib/documents/upload";

export const GET = route<"id">(async (actor, { params }) => ({ documents: await listAttached(actor, params.id) }));
export const POST = route<"id">((actor, { request, params }) =>
  receivePdf(request, (upload) => uploadDocument(actor, params.id, upload)),
);
