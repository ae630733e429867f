import { route } from "@/app/api/_http/route";
import { unlockDocument } from "@/lib/documents/documents";

export const POST = route<"id">(async (actor, { params, body }) => unlockDocument(actor, params.id, await body()), {
  ofSpace: true,
});
