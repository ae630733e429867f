import { route } from "@/app/api/_http/route";
import { retryDocument } from "@/lib/documents/documents";

export const POST = route<"id">((actor, { params }) => retryDocument(actor, params.id), { ofSpace: true });
