import { route } from "@/app/api/_http/route";
import { getTranscript } from "@/lib/documents/transcript";

export const GET = route<"id">((actor, { params }) => getTranscript(actor, params.id), { ofSpace: true });
