import { withUrl } from "@/app/api/_http/origin";
import { route } from "@/app/api/_http/route";
import { rotateSecret } from "@/lib/integrations/webhooks/endpoints";

export const POST = route<"id">(async (actor, { request, params, body }) =>
  withUrl(request, await rotateSecret(actor, params.id, await body())),
);
