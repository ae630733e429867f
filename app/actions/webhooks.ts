"use server";

import { retryDelivery } from "@/lib/integrations/webhooks/deliveries";
import { createWebhook, deleteWebhook, rotateSecret } from "@/lib/integrations/webhooks/endpoints";
import { asPerson, type Result } from "./result";

export async function createWebhookAction(webhook: object): Promise<Result<{ id: string; secret: string }>> {
  return asPerson((actor) => createWebhook(actor, webhook));
}

export async function rotateSecretAction(
  id: string,
  rotation: object,
): Promise<Result<{ id: string; secret: string }>> {
  return asPerson((actor) => rotateSecret(actor, id, rotation));
}

export async function deleteWebhookAction(id: string): Promise<Result<void>> {
  return asPerson((actor) => deleteWebhook(actor, id));
}

export async function retryDeliveryAction(id: string, deliveryId: string): Promise<Result<void>> {
  return asPerson((actor) => retryDelivery(actor, id, deliveryId));
}
