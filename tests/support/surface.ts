import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { openApiDocument } from "@/app/api/_openapi/document";
import { program } from "@/bin/program";
import { footnoteServer } from "@/lib/integrations/mcp/server";
import { settingsSchema } from "@/lib/settings";

/**
 * The public surface, as a map from each thing's path to its terms. What a program sends is marked "in", and what it
 * gets back "out". A union's branches are merged.
 */

const LOWER = ["minimum", "minLength", "minItems"];
const UPPER = ["maximum", "maxLength", "maxItems"];

function flatten(into, path, schema, required) {
  const branches = (each) => (each.anyOf ?? each.oneOf)?.flatMap(branches) ?? [each];
  const all = branches(schema);
  const kinds = all.flatMap(
    (each) =>
      each.$ref?.split("/").at(-1) ??
      each.enum?.map((value) => `=${value}`) ??
      ("const" in each ? `=${each.const}` : (each.type ?? "any")),
  );
  const terms = { kinds: [...new Set(kinds)].sort().join(" "), ...(required && { required }) };
  for (const each of all)
    for (const name of [...LOWER, ...UPPER, "format"])
      if (name in each && Math.abs(each[name]) !== Number.MAX_SAFE_INTEGER) terms[name] = each[name];
  into[path] = terms;
  const objects = all.filter(({ properties }) => properties);
  for (const name of new Set(objects.flatMap(({ properties }) => Object.keys(properties))))
    flatten(
      into,
      `${path}.${name}`,
      { anyOf: objects.flatMap(({ properties }) => properties[name] ?? []) },
      objects.every((each) => each.required?.includes(name)),
    );
  const items = all.flatMap((each) => each.items || []);
  if (items.length) flatten(into, `${path}[]`, { anyOf: items });
}

function addRoutes(into) {
  const { paths, components } = openApiDocument();
  const sent = new Set();
  for (const [path, methods] of Object.entries(paths))
    for (const [method, { parameters, requestBody, responses, security }] of Object.entries(methods)) {
      const route = `${method.toUpperCase()} ${path}`;
      into[`in ${route}`] = { kinds: security ? "anyone identified" : "identified" };
      for (const { name, in: place, required, schema } of parameters)
        if (place === "query") flatten(into, `in ${route}.?${name}`, schema, required);
      for (const [type, { schema }] of Object.entries(requestBody?.content ?? {})) {
        const name = schema.$ref?.split("/").at(-1);
        sent.add(name);
        flatten(into, `in ${route} ${type}`, components.schemas[name] ?? schema);
      }
      for (const [type, { schema = {} }] of Object.entries(responses[200].content))
        flatten(into, `out ${route} ${type}`, schema);
    }
  for (const [name, schema] of Object.entries(components.schemas))
    if (!sent.has(name)) flatten(into, `out ${name}`, schema);
}

function addCommand(into, command, path) {
  into[path] = { kinds: ["command", ...command.aliases()].join(" ") };
  for (const [index, { required, variadic }] of command.registeredArguments.entries())
    into[`${path}.${index}`] = { kinds: variadic ? "one many" : "one", ...(required && { required }) };
  for (const { long, short, required, mandatory } of command.options)
    into[`${path}.${long}`] = {
      kinds: [required ? "value" : "flag", short ?? []].flat().join(" "),
      ...(mandatory && { required: true }),
    };
  for (const each of command.commands) addCommand(into, each, `${path} ${each.name()}`);
}

export async function readSurface() {
  const surface = {};
  addRoutes(surface);
  addCommand(surface, program, "in footnote");
  for (const [name, schema] of Object.entries(z.toJSONSchema(settingsSchema, { unrepresentable: "any" }).properties))
    flatten(surface, `in setting ${name}`, schema);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1" });
  await Promise.all([footnoteServer({ profileId: "" }).connect(far), client.connect(near)]);
  for (const { name, inputSchema, outputSchema } of (await client.listTools()).tools) {
    flatten(surface, `in tool ${name}`, inputSchema);
    flatten(surface, `out tool ${name}`, outputSchema);
  }
  await client.close();
  return surface;
}

/** What a program written against `before` could no longer rely on. */
export function breaksBetween(before, now) {
  const gone = Object.entries(before).flatMap(([path, was]) => {
    const is = now[path];
    if (!is) return `${path} is gone`;
    const [had, has] = [was, is].map(({ kinds }) => new Set(kinds.split(" ")));
    if (path.startsWith("out"))
      return (was.required && !is.required) || [...has].some((kind) => !had.has(kind) && !kind.startsWith("="))
        ? `${path} promises less`
        : [];
    // A list of words that has become any text still takes those words, as long as its limits on length do.
    const words = [...had].flatMap((kind) => (kind.startsWith("=") ? kind.slice(1) : []));
    if (has.has("string") && words.length === had.size && !is.format && (was.required || !is.required))
      return words.every(({ length }) => length >= (is.minLength ?? 0) && length <= (is.maxLength ?? length))
        ? []
        : `${path} accepts less`;
    const narrowed =
      (is.required && !was.required) ||
      (is.format && is.format !== was.format) ||
      !had.isSubsetOf(has) ||
      LOWER.some((name) => (is[name] ?? -Infinity) > (was[name] ?? -Infinity)) ||
      UPPER.some((name) => (is[name] ?? Infinity) < (was[name] ?? Infinity));
    return narrowed ? `${path} accepts less` : [];
  });
  const demanded = Object.keys(now).filter(
    (path) => path.startsWith("in") && now[path]?.required && !before[path] && before[path.replace(/\.[^.]+$/, "")],
  );
  return [...gone, ...demanded.map((path) => `${path} is newly required`)];
}
