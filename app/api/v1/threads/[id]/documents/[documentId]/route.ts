import { route } from "@/app/api/_http/route";
import { attachDocument, detachDocument } from "@/lib/documents/documents";

export const PUT = route<"id" | "documentId">((actor, { params }) =>
  attachDocument(actor, params.id, params.documentId),
);
export const DELETE = route<"id" | "documentId">((actor, { params }) =>
  detachDocument(actor, params.id, params.documentId),
);
