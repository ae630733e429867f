import { route } from "@/app/api/_http/route";
import { retryDelivery } from "@/lib/integrations/webhooks/deliveries";

export const POST = route<"id" | "deliveryId">((actor, { params }) =>
  retryDelivery(actor, params.id, params.deliveryId),
);
