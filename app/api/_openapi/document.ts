import { z } from "zod";
import { ACCESS, ACCESS_SHAPES } from "./access";
import { CHAT, CHAT_SHAPES } from "./chat";
import { DOCUMENTS, KNOWLEDGE_SHAPES, MEMORY } from "./knowledge";
import { type Operation, ok, text } from "./operation";
import { SERVER, SERVER_SHAPES, WEBHOOKS } from "./server";

export const GROUPS = {
  Chat: CHAT,
  Documents: DOCUMENTS,
  Memory: MEMORY,
  Access: ACCESS,
  Webhooks: WEBHOOKS,
  Server: SERVER,
};

const failure = z.object({ error: z.object({ code: text, message: text }) });
const SHAPES = { Ok: ok, Error: failure, ...CHAT_SHAPES, ...KNOWLEDGE_SHAPES, ...ACCESS_SHAPES, ...SERVER_SHAPES };
/** As input, so that a request may leave out what has a default, and a reply may gain fields. */
const AS_INPUT = { io: "input", unrepresentable: "any" } as const;

type Refer = (schema: z.ZodType, name: string) => { schema: object };

const uri = (name: string): string => `#/components/schemas/${name}`;
const idOf = (route: string): string =>
  route
    .toLowerCase()
    .replace("/v1", "")
    .replace(/\{\w*id\}(?!$)/g, "")
    .replace(/\{(\w+)\}/g, "by/$1")
    .replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase());

function parametersOf(path: string, query: Operation["query"]): object[] {
  const { properties = {}, required = [] } = query ? z.toJSONSchema(query, AS_INPUT) : {};
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      ...{ name, in: "path", required: true },
      schema:
        name === "page"
          ? { type: "integer", minimum: 1 }
          : { type: "string", ...(name !== "name" && { format: "uuid" }) },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
}

function describe(
  route: string,
  tag: string,
  { summary, query, body, upload, accepts, reply, media = [], open }: Operation,
  refer: Refer,
): object {
  const operationId = idOf(route);
  const form = upload && {
    type: "object",
    required: ["file"],
    properties: {
      file: { type: "string", format: "binary" },
      ...Object.fromEntries(upload.map((field) => [field, { type: "string" }])),
    },
  };
  const accepted = {
    ...(body && { "application/json": refer(body, `${operationId}Request`) }),
    ...(form && { "multipart/form-data": { schema: form } }),
    ...(accepts && { [accepts]: { schema: { type: "string", format: "binary" } } }),
  };
  const sent = {
    ...(reply && { "application/json": refer(reply, `${operationId}Reply`) }),
    ...Object.fromEntries(media.map((type) => [type, {}])),
  };
  return {
    ...{ operationId, summary, tags: [tag], parameters: parametersOf(route, query) },
    ...(open && { security: [] }),
    ...((body || form || accepts) && { requestBody: { required: true, content: accepted } }),
    responses: { 200: { description: "Done", content: sent }, default: { $ref: "#/components/responses/Error" } },
  };
}

export function openApiDocument(): object {
  const registry = z.registry<{ id: string }>();
  const refer: Refer = (schema, name) => {
    if (!registry.has(schema)) registry.add(schema, { id: name });
    return { schema: { $ref: uri(registry.get(schema)?.id ?? name) } };
  };
  for (const [name, schema] of Object.entries(SHAPES)) refer(schema, name);
  const paths: Record<string, object> = {};
  for (const [tag, operations] of Object.entries(GROUPS))
    for (const [route, operation] of Object.entries(operations)) {
      const [method = "", path] = route.split(" ");
      paths[`/api${path}`] = {
        ...paths[`/api${path}`],
        [method.toLowerCase()]: describe(route, tag, operation, refer),
      };
    }
  const { schemas } = z.toJSONSchema(registry, { ...AS_INPUT, uri });
  return {
    openapi: "3.1.0",
    info: {
      title: "Footnote",
      version: "1",
      description: "Any request with an identity may give the person's IANA time zone in an X-Time-Zone header.",
    },
    servers: [{ url: "/" }],
    security: [{ key: [] }, { profile: [] }],
    paths,
    components: {
      schemas: Object.fromEntries(
        Object.entries(schemas).map(([name, { $id: _, $schema: __, ...schema }]) => [name, schema]),
      ),
      responses: {
        Error: {
          description: "What went wrong, and what to do about it",
          content: { "application/json": refer(failure, "Error") },
        },
      },
      securitySchemes: {
        key: { type: "http", scheme: "bearer", description: "An API key" },
        profile: { type: "apiKey", in: "header", name: "X-Profile", description: "A profile's id, in local mode" },
      },
    },
  };
}
