import { z } from "zod";
import type { Delivery } from "@/lib/integrations/webhooks/deliveries";
import { newWebhook, rotation, type Webhook } from "@/lib/integrations/webhooks/endpoints";
import { SOURCES } from "@/lib/integrations/webhooks/signatures";
import { type Connections, connectionValues } from "@/lib/lifecycle/connections";
import type { Check } from "@/lib/lifecycle/doctor";
import type { Health } from "@/lib/lifecycle/health";
import { defaultModel, modelVision, modelWindow } from "@/lib/lifecycle/model-settings";
import type { Offer } from "@/lib/models/catalogue";
import type { ModelStatus } from "@/lib/models/status";
import { type DailyUsage, usagePeriod } from "@/lib/models/usage";
import { pageQuery } from "@/lib/paging";
import type { Permission } from "@/lib/runs/permissions";
import { type Overview, switching } from "@/lib/tools/overview";
import { model } from "./chat";
import { describing, flag, id, listOf, number, type Operations, ok, pageOf, text, time, whole } from "./operation";

const webhook = describing<Webhook>()(
  z.object({ id, spaceId: id, source: z.enum(SOURCES), name: text, active: flag, createdAt: time }),
).extend({ url: text });
const withSecret = webhook.extend({ secret: text });
const delivery = describing<Delivery>()(
  z.object({
    id,
    type: text,
    status: z.enum(["pending", "done", "failed"]),
    attempts: whole,
    error: text.nullable(),
    receivedAt: time,
    title: text.nullable(),
    url: text.nullable(),
  }),
);
const tools = z.array(z.object({ name: text, title: text, description: text, on: flag, asks: flag }));
const overview = describing<Overview>()(
  z.object({
    builtIn: tools,
    servers: z.array(z.object({ name: text, state: text, problem: text.optional(), tools })),
  }),
);
const permission = describing<Permission>()(
  z.union([
    z.object({ kind: z.literal("web"), provider: text, threadId: id, title: text }),
    z.object({ kind: z.literal("tool"), tool: text, title: text, server: text.nullable() }),
  ]),
);
const usage = describing<DailyUsage>()(
  z.object({ day: text, provider: text, model: text, calls: whole, inputTokens: number, outputTokens: number }),
);
const check = describing<Check>()(z.object({ name: text, status: z.enum(["ok", "warning", "failed"]), message: text }));

export const SERVER_SHAPES = { Webhook: webhook, Delivery: delivery, Tools: overview };

export const WEBHOOKS: Operations = {
  "GET /v1/webhooks": { summary: "List webhook endpoints", query: pageQuery, reply: pageOf("webhooks", webhook) },
  "POST /v1/webhooks": {
    summary: "Create an endpoint, whose secret is shown once",
    body: newWebhook,
    reply: withSecret,
  },
  "DELETE /v1/webhooks/{id}": { summary: "Delete an endpoint with its events", reply: ok },
  "POST /v1/webhooks/{id}/rotate": { summary: "Change an endpoint's secret", body: rotation, reply: withSecret },
  "GET /v1/webhooks/{id}/deliveries": {
    summary: "List an endpoint's deliveries",
    query: pageQuery,
    reply: pageOf("deliveries", delivery),
  },
  "POST /v1/webhooks/{id}/deliveries/{deliveryId}/retry": { summary: "Try a failed delivery again", reply: ok },
  "POST /webhooks/{id}": {
    summary: "Where a sender delivers, under its own signature",
    body: z.looseObject({}),
    reply: z.union([ok.extend({ duplicate: flag }), z.object({ challenge: text })]),
    open: true,
  },
};

export const SERVER: Operations = {
  "GET /health": {
    summary: "Whether the server is up",
    reply: describing<Health>()(z.object({ status: z.literal("ok"), pendingJobs: whole, modelsLoading: flag })),
    open: true,
  },
  "GET /v1/openapi.json": { summary: "This document", reply: z.object({ openapi: text }), open: true },
  "POST /v1/doctor": {
    summary: "Try the database, the models, the search and the MCP servers",
    reply: listOf("checks", check),
  },
  "GET /v1/models": {
    summary: "What would answer. In local mode it needs no identity",
    query: z.object({ provider: text.optional(), id: text.optional() }),
    reply: describing<ModelStatus>()(
      z.object({
        provider: text,
        model: text.optional(),
        error: text.optional(),
        listed: flag.optional(),
        profile: z
          .object({ window: whole, windowFrom: text, outputTokens: whole, tools: flag, vision: flag })
          .optional(),
        download: z.object({ model: text, bytes: number.optional() }).optional(),
        local: z.array(z.object({ task: text, state: text, model: text })),
      }),
    ),
  },
  "GET /v1/models/offers": {
    summary: "List the providers' models",
    reply: listOf(
      "offers",
      describing<Offer>()(z.object({ provider: text, models: z.array(text), error: text.optional() })),
    ),
  },
  "PUT /v1/models/default": { summary: "Set the default model", body: defaultModel, reply: ok },
  "PUT /v1/models/vision": { summary: "Say whether a model takes pictures", body: modelVision, reply: ok },
  "PUT /v1/models/window": { summary: "Set a model's window", body: modelWindow, reply: ok },
  "POST /v1/models/download": { summary: "Begin to download the built-in model", reply: ok },
  "DELETE /v1/models/download": { summary: "Cancel that download", reply: ok },
  "GET /v1/connections": {
    summary: "List providers, with no key",
    reply: describing<Connections>()(
      z.object({
        connections: z.array(
          z.object({
            name: text,
            preset: text.optional(),
            state: text,
            lockedBy: text.optional(),
            address: text.optional(),
          }),
        ),
        defaultModel: model,
      }),
    ),
  },
  "PUT /v1/connections/{name}": {
    summary: "Try a provider, and store it",
    body: connectionValues,
    reply: z.object({ message: text }),
  },
  "DELETE /v1/connections/{name}": { summary: "Disconnect a provider", reply: ok },
  "GET /v1/tools": { summary: "List tools and MCP servers", reply: overview },
  "PATCH /v1/tools": { summary: "Switch a tool or a server", body: switching, reply: overview },
  "GET /v1/permissions": {
    summary: "List your standing permissions",
    query: pageQuery,
    reply: pageOf("permissions", permission),
  },
  "DELETE /v1/permissions/tools/{name}": { summary: "Revoke a tool's standing permission", reply: ok },
  "GET /v1/usage": { summary: "Your tokens by day and model", query: usagePeriod, reply: listOf("usage", usage) },
};
