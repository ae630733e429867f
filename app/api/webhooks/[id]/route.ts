import { openRoute, readBytes } from "@/app/api/_http/route";
import { receiveDelivery } from "@/lib/integrations/webhooks/receive";
import { LIMITS, sizeOf } from "@/lib/limits";

export const POST = openRoute<"id">(async ({ request, params }) => {
  const bytes = await readBytes(
    request,
    LIMITS.deliveryBytes,
    `A delivery can have at most ${sizeOf(LIMITS.deliveryBytes)}.`,
  );
  return receiveDelivery(params.id, { headers: request.headers, bytes });
});
