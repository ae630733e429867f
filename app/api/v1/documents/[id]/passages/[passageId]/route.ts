import { route } from "@/app/api/_http/route";
import { placePassage } from "@/lib/documents/highlights";

export const GET = route<"id" | "passageId">((actor, { params }) => placePassage(actor, params.id, params.passageId), {
  ofSpace: true,
});
