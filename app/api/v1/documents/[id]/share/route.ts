import { route } from "@/app/api/_http/route";
import { shareDocument } from "@/lib/documents/upload";

export const POST = route<"id">(async (actor, { params, body }) => shareDocument(actor, params.id, await body()));
