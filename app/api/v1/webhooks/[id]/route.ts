import { route } from "@/app/api/_http/route";
import { deleteWebhook } from "@/lib/integrations/webhooks/endpoints";

export const DELETE = route<"id">((actor, { params }) => deleteWebhook(actor, params.id));
