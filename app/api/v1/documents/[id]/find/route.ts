import { route } from "@/app/api/_http/route";
import { findInDocument } from "@/lib/documents/find";

export const GET = route<"id">((actor, { params, query }) => findInDocument(actor, params.id, query), {
  ofSpace: true,
});
