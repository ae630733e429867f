import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { GROUPS } from "@/app/api/_openapi/document";
import { breaksBetween, readSurface } from "../support/surface";

const ROOT = join(import.meta.dirname, "..", "..");
const SNAPSHOT = join(ROOT, "tests", "surface.jsonl");

it("the public surface has lost nothing, and its snapshot has all that was added", async () => {
  const now = await readSurface();
  const lines = (surface) =>
    `${Object.entries(surface)
      .map((entry) => JSON.stringify(entry))
      .sort()
      .join("\n")}\n`;
  const before = Object.fromEntries(
    existsSync(SNAPSHOT)
      ? readFileSync(SNAPSHOT, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [],
  );
  expect(breaksBetween(before, now)).toEqual([]);
  if (process.env.UPDATE_SURFACE) writeFileSync(SNAPSHOT, lines(now));
  else expect(lines(before), "To record what was added, run this test with UPDATE_SURFACE=1").toBe(lines(now));
});

it.each([
  ["in POST /api/v1/recall", undefined, "is gone"],
  ["in tool recall.limit", { maximum: 10 }, "accepts less"],
  ["in tool remember.kind", { kinds: "=general" }, "accepts less"],
  ["in setting MODEL_PROVIDER", { kinds: "=groq" }, "accepts less"],
  ["in footnote ask.--pdf", { required: true }, "accepts less"],
  ["in POST /api/v1/keys application/json.owner", { kinds: "string", required: true }, "is newly required"],
  ["out Turn.text", { required: false }, "promises less"],
])("notices a break in %s", async (path, change, words) => {
  const before = await readSurface();
  expect(
    breaksBetween(before, { ...before, [path]: change && { ...before[path], ...change } }).filter(Boolean),
  ).toEqual([`${path} ${words}`]);
});

it("the OpenAPI document has every route, and no other", () => {
  const folder = join(ROOT, "app", "api");
  const routes = readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith("route.ts") && !path.startsWith("_"))
    .flatMap((path) =>
      [...readFileSync(join(folder, path), "utf8").matchAll(/^export const ([A-Z]+) =/gm)].map(
        ([, method]) =>
          `${method} /${path
            .slice(0, -9)
            .replaceAll("\\", "/")
            .replace(/\[(\w+)\]/g, "{$1}")}`,
      ),
    );
  expect(Object.values(GROUPS).flatMap(Object.keys).sort()).toEqual(routes.sort());
});
