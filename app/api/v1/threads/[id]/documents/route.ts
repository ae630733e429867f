import { receiveUpload } from "@/app/api/_http/multipart";
import { route } from "@/app/api/_http/route";
import { listAttached } from "@/lib/documents/documents";
import { uploadDocument } from "@/lib/documents/upload";
import { LIMITS, PDF_TOO_LARGE } from "@/lib/limits";

const PDF = { bytes: LIMITS.pdfBytes, tooLarge: PDF_TOO_LARGE, fields: ["password"] };

export const GET = route<"id">(async (actor, { params }) => ({ documents: await listAttached(actor, params.id) }));
export const POST = route<"id">((actor, { request, params }) =>
  receiveUpload(request, PDF, ({ name, content, fields }) =>
    uploadDocument(actor, params.id, { name, content, password: async () => (await fields()).password }),
  ),
);
