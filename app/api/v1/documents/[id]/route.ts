import { route } from "@/app/api/_http/route";
import { getDocument, renameDocument } from "@/lib/documents/documents";
import { deleteDocument } from "@/lib/lifecycle/erase-document";

export const GET = route<"id">((actor, { params }) => getDocument(actor, params.id), { ofSpace: true });
export const PATCH = route<"id">(async (actor, { params, body }) => renameDocument(actor, params.id, await body()), {
  ofSpace: true,
});
export const DELETE = route<"id">((actor, { params }) => deleteDocument(actor, params.id), { ofSpace: true });
