import { assertRoomLately, countRequest } from "@/lib/access/allowances";
import { canWrite } from "@/lib/access/rights";
import { asActor, asServer } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { unseal } from "@/lib/db/sealing";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";
import { sealedAs } from "./endpoints";
import { identify, readPayload } from "./payload";
import { IS_GENUINE, isFresh, type Signed, type WebhookSource } from "./signatures";

interface Endpoint {
  spaceId: string;
  source: WebhookSource;
  ownerId: string | null;
  sealed: (string | null)[];
}

const switchedOff = (): FootnoteError =>
  new FootnoteError(
    "forbidden",
    "This endpoint’s owner can no longer write to its space. Rotate its secret to take it over.",
  );

/** Checks a delivery and stores it, once. All else is a job's, so that the sender is not kept waiting. */
export async function receiveDelivery(
  webhookId: string,
  request: Signed,
): Promise<{ ok: true; duplicate: boolean } | { challenge: string }> {
  const id = parseId(webhookId, "webhook");
  const [endpoint] = await asServer(
    (tx) => tx<Endpoint[]>`
    select space_id, source, (select id from profiles where id = owner_id and not suspended) as owner_id,
      json_build_array(sealed_secret, case when former_until > now() then former_secret end) as sealed
    from webhooks where id = ${id}`,
  );
  if (!endpoint) throw notFound("webhook");
  const { spaceId, source, ownerId } = endpoint;
  const secrets = endpoint.sealed.flatMap((sealed) => (sealed && unseal(sealedAs(id), sealed)) || []);
  if (!secrets.length)
    throw new FootnoteError(
      "unavailable",
      "This endpoint’s secret cannot be read on this server. Rotate it, or restore FOOTNOTE_SECRET.",
    );
  if (!secrets.some((secret) => IS_GENUINE[source](request, secret)))
    throw new FootnoteError("unauthorized", "The signature does not match. Check the secret at both ends.");
  const payload = readPayload(request);
  if (!isFresh(source, request, payload, Date.now()))
    throw new FootnoteError("unauthorized", "This delivery’s time is too far from now. Check the clocks at both ends.");
  if (source === "slack" && payload.type === "url_verification" && typeof payload.challenge === "string")
    return { challenge: payload.challenge };
  if (!ownerId) throw switchedOff();

  const actor = { profileId: ownerId };
  await countRequest(actor);
  const { type, externalId, fingerprint } = identify(source, request, payload);
  return asActor(actor, async (tx) => {
    if (!(await canWrite(tx, spaceId))) throw switchedOff();
    await assertRoomLately(tx, actor);
    // Its ids are signed, so the same payload on another day is no replay, and may be news.
    if (source === "standard")
      await tx`
        update deliveries set fingerprint = id::text
        where webhook_id = ${id} and fingerprint = ${fingerprint} and received_at < now() - interval '1 day'`;
    const [stored] = await tx<{ id: string }[]>`
      insert into deliveries (webhook_id, space_id, external_id, fingerprint, type, body)
      values (${id}, ${spaceId}, ${externalId}, ${fingerprint}, ${type}, ${JSON.stringify(payload)}) on conflict do nothing returning id`;
    if (stored) await enqueue(tx, actor, "read-delivery", stored.id);
    return { ok: true, duplicate: !stored };
  });
}
