import { withUrl } from "@/app/api/_http/origin";
import { route } from "@/app/api/_http/route";
import { createWebhook, listWebhooks } from "@/lib/integrations/webhooks/endpoints";
import { paged } from "@/lib/paging";

export const GET = route(async (actor, { request, query }) =>
  paged(
    "webhooks",
    (await listWebhooks(actor)).map((each) => withUrl(request, each)),
    query,
  ),
);
export const POST = route(async (actor, { request, body }) =>
  withUrl(request, await createWebhook(actor, await body())),
);
