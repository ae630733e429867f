import { route } from "@/app/api/_http/route";
import { placePassage } from "@/lib/documents/highlights";

export const GET = route<"id" | "passageId">(
  (actor, { params, query }) => placePassage(actor, params.id, params.passageId, query),
  {
    ofSpace: true,
  },
);
