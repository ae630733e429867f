import { randomBytes, randomUUID } from "node:crypto";
import { z } from "zod";
import { audit } from "@/lib/access/audit";
import { assertWritable } from "@/lib/access/rights";
import { type Actor, asActor, homeSpace, type Transaction } from "@/lib/db/client";
import { scheduleScrub } from "@/lib/db/scrub";
import { seal } from "@/lib/db/sealing";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput, textSchema } from "@/lib/input";
import { SENDERS } from "@/lib/senders";
import { oneLine } from "@/lib/text";
import { SOURCES, standardKey, type WebhookSource } from "./signatures";

export interface Webhook {
  id: string;
  spaceId: string;
  source: WebhookSource;
  name: string;
  /** On Footnote's own address. */
  path: string;
  /** False once its owner can no longer write to its space. Rotating the secret takes it over. */
  active: boolean;
  createdAt: Date;
}

export const sealedAs = (id: string): string => `webhook ${id}`;

const secret = textSchema(500).optional();
export const newWebhook = z.object({
  source: z.enum(SOURCES),
  secret,
  spaceId: z.string().optional(),
  name: textSchema(80).transform(oneLine).optional(),
});
export const rotation = z.object({ secret, graceHours: z.number().min(0).max(168).default(0) });

function secretFor(source: WebhookSource, given: string | undefined): string {
  if (given === undefined)
    return source === "standard" ? `whsec_${randomBytes(32).toString("base64")}` : randomBytes(32).toString("hex");
  if (source === "standard" && !(/^(whsec_)?[A-Za-z\d+/]+=*$/.test(given) && standardKey(given).length >= 16))
    throw new FootnoteError("invalid_request", "secret: must be whsec_ and then at least 16 bytes in base64");
  return given;
}

const select = (tx: Transaction) => tx`
  select id, space_id, source, name, '/api/webhooks/' || id as path, created_at, exists (
    select from memberships m join spaces s on s.id = m.space_id
    where (m.space_id, profile_id) = (w.space_id, w.owner_id) and (role = 'admin' or (role = 'member' and kind = 'team'))) as active
  from webhooks w`;

export async function readWebhook(tx: Transaction, id: string): Promise<Webhook> {
  const [webhook] = await tx<Webhook[]>`${select(tx)} where id = ${parseId(id, "webhook")}`;
  if (!webhook) throw notFound("webhook");
  return webhook;
}

export function listWebhooks(actor: Actor): Promise<Webhook[]> {
  return asActor(actor, async (tx) => [...(await tx<Webhook[]>`${select(tx)} order by created_at desc`)]);
}

/** The secret is in this reply, and is then kept only encrypted. */
export async function createWebhook(actor: Actor, input: unknown): Promise<Webhook & { secret: string }> {
  const { source, spaceId = homeSpace(actor), ...given } = parseInput(newWebhook, input);
  const name = given.name ?? SENDERS[source];
  const [id, secret] = [randomUUID(), secretFor(source, given.secret)];
  return asActor(actor, async (tx) => {
    await assertWritable(tx, spaceId);
    await tx`insert into webhooks (id, space_id, source, name, sealed_secret) values (${id}, ${spaceId}, ${source}, ${name}, ${seal(sealedAs(id), secret)})`;
    await audit(tx, actor, "key.webhook-created", { spaceId, details: { id } });
    return { ...(await readWebhook(tx, id)), secret };
  });
}

/** The old secret stops working at once, or after `graceHours`. */
export function rotateSecret(actor: Actor, webhookId: string, input: unknown): Promise<Webhook & { secret: string }> {
  const given = parseInput(rotation, input);
  return asActor(actor, async (tx) => {
    const { id, spaceId, source } = await readWebhook(tx, webhookId);
    await assertWritable(tx, spaceId);
    if (given.secret === undefined && (source === "slack" || source === "linear"))
      throw new FootnoteError(
        "invalid_request",
        `${SENDERS[source]} makes its own secret. Make a new one there, and give it here. The old one still works.`,
      );
    const secret = secretFor(source, given.secret);
    await tx`
      update webhooks set former_secret = sealed_secret, former_until = now() + ${given.graceHours}::float8 * interval '1 hour',
        sealed_secret = ${seal(sealedAs(id), secret)}, owner_id = actor() where id = ${id}`;
    await audit(tx, actor, "key.webhook-rotated", { spaceId, details: { id } });
    return { ...(await readWebhook(tx, id)), secret };
  });
}

/** Its deliveries and events go with it. */
export function deleteWebhook(actor: Actor, webhookId: string): Promise<void> {
  return asActor(actor, async (tx) => {
    const { id, spaceId } = await readWebhook(tx, webhookId);
    await assertWritable(tx, spaceId);
    await tx`delete from webhooks where id = ${id}`;
    await audit(tx, actor, "key.webhook-deleted", { spaceId, details: { id } });
    await scheduleScrub(tx, "events");
  });
}
