import { Readable } from "node:stream";
import { beforeAll, expect, it } from "vitest";
import { importHistory } from "@/lib/lifecycle/import/import";
import { listThreads } from "@/lib/threads/listing";
import { configure, newActor, runFootnote } from "../support/in-process";

runFootnote({ jobs: false });

const SAID = [
  "In der Bergstraße ist die Kündigungsfrist für die Wohnung lang.",
  "Nous allons au cafe\u0301 près de l’école.",
  "Мой брат живёт в Казани.",
  "دفعت الإِيجَار أمس",
  "ＵＳＢのｶﾞｲﾄﾞを読む",
  "We were running late for brunch.",
];
let actor;
beforeAll(async () => {
  configure({ EMBEDDING_PROVIDER: "none" });
  actor = await newActor();
  const threads = SAID.map((text, at) => ({ title: `Thread ${at}`, messages: [{ role: "user", text }] }));
  await importHistory(actor, { content: Readable.from([Buffer.from(JSON.stringify({ threads }))]) });
});

it.each([
  ["kundigungsfristen", 0, "Kündigungsfrist"],
  ["BERGSTRASSE", 0, "Bergstraße"],
  ["café", 1, "cafe\u0301"],
  ["l'ecole", 1, "l’école"],
  ["казань", 2, "Казани"],
  ["живет", 2, "живёт"],
  ["ايجار", 3, "إِيجَار"],
  ["usb", 4, "ＵＳＢ"],
  ["ガイド", 4, "ｶﾞｲﾄﾞ"],
  ["runs", 5, "running"],
])("finds %j whatever its accents, width or ending", async (q, at, written) => {
  expect(await listThreads(actor, { q })).toMatchObject([
    { title: `Thread ${at}`, match: { snippet: SAID[at] }, marks: [written] },
  ]);
});

it.each(['"runs"', "(?:", "[a-z]", "\\w", ".*", "\u0301x", "sé".repeat(100)])("finds nothing for %j", async (q) => {
  expect(await listThreads(actor, { q })).toEqual([]);
});
