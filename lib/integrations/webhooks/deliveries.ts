import { assertWritable } from "@/lib/access/rights";
import { type Actor, asActor } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { FootnoteError, logError, notFound, systemCodeOf } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { type Page, pageOf, pageQuery } from "@/lib/paging";
import { readWebhook } from "./endpoints";
import { normalise } from "./normalise";
import type { WebhookSource } from "./signatures";

export interface Delivery {
  id: string;
  type: string;
  status: "pending" | "done" | "failed";
  attempts: number;
  error: string | null;
  receivedAt: Date;
  /** Of its event. */
  title: string | null;
  url: string | null;
}

const BACKOFF_SECONDS = [2, 10, 60, 300];

function makeEvent(actor: Actor, id: string): Promise<void> {
  return asActor(actor, async (tx) => {
    const [delivery] = await tx<
      { spaceId: string; source: WebhookSource; type: string; body: string; receivedAt: Date }[]
    >`
      select space_id, (select source from webhooks where id = webhook_id), type, body, received_at
      from deliveries where id = ${id} and status = 'pending' for update`;
    if (!delivery) return;
    const { spaceId, source, type, body, receivedAt } = delivery;
    const { title, text, url, entities, at } = normalise(source, type, JSON.parse(body), receivedAt);
    await tx`
      insert into events (id, space_id, source, title, text, url, entities, at)
      values (${id}, ${spaceId}, ${source}, ${title}, ${text}, ${url}, array(select jsonb_array_elements_text(${tx.json(entities)})), ${at})`;
    await tx`update deliveries set status = 'done', body = null, error = null, attempts = attempts + 1 where id = ${id}`;
    await enqueue(tx, actor, "embed-recall", spaceId);
  });
}

/** The job that turns a delivery into an event. It makes no memories. */
export async function readDelivery(actor: Actor, id: string): Promise<void> {
  try {
    await makeEvent(actor, id);
  } catch (error) {
    logError("reading a delivery", error);
    const words = `It could not be read or stored${systemCodeOf(error) && ` (${systemCodeOf(error)})`}. The server’s log has the cause.`;
    await asActor(actor, async (tx) => {
      const [row] = await tx<{ attempts: number }[]>`
        update deliveries set attempts = attempts + 1, error = ${words},
          status = case when attempts >= ${BACKOFF_SECONDS.length} then 'failed' else status end
        where id = ${id} and status = 'pending' returning attempts`;
      const wait = row && BACKOFF_SECONDS[row.attempts - 1];
      if (wait) await enqueue(tx, actor, "read-delivery", id, wait);
    });
  }
}

/** Newest first, 50 at a time by default. */
export function listDeliveries(
  actor: Actor,
  webhookId: string,
  input: unknown = {},
): Promise<Page<"deliveries", Delivery>> {
  const { limit = 50, offset } = parseInput(pageQuery, input);
  return asActor(actor, async (tx) => {
    const rows = await tx<Delivery[]>`
      select id, type, status, attempts, error, received_at, title, url from deliveries left join events using (id)
      where webhook_id = ${(await readWebhook(tx, webhookId)).id} order by received_at desc limit ${limit + 1} offset ${offset}`;
    return pageOf("deliveries", rows, { limit, offset });
  });
}

export function retryDelivery(actor: Actor, webhookId: string, deliveryId: string): Promise<void> {
  const id = parseId(deliveryId, "delivery");
  return asActor(actor, async (tx) => {
    const webhook = await readWebhook(tx, webhookId);
    await assertWritable(tx, webhook.spaceId);
    const [delivery] = await tx<
      Delivery[]
    >`select status from deliveries where id = ${id} and webhook_id = ${webhook.id} for update`;
    if (!delivery) throw notFound("delivery");
    if (delivery.status !== "failed")
      throw new FootnoteError("conflict", "Only a delivery that has failed can be tried again.");
    await tx`update deliveries set status = 'pending', attempts = 0 where id = ${id}`;
    await enqueue(tx, actor, "read-delivery", id);
  });
}
