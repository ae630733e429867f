import { route } from "@/app/api/_http/route";
import { listDocuments } from "@/lib/documents/documents";

export const GET = route(async (actor) => ({ documents: await listDocuments(actor) }));
