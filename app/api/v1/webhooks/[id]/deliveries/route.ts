import { route } from "@/app/api/_http/route";
import { listDeliveries } from "@/lib/integrations/webhooks/deliveries";

export const GET = route<"id">((actor, { params, query }) => listDeliveries(actor, params.id, query));
