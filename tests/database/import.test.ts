import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { viewThread } from "@/lib/chat/views";
import { importHistory } from "@/lib/lifecycle/import/import";
import { listThreads } from "@/lib/threads/threads";
import { newActor, runFootnote } from "../support/in-process";

runFootnote();

it("imports the API's JSON once", async () => {
  const actor = await newActor();
  const at = "2024-03-10T09:00:00.000Z";
  const messages = Array.from({ length: 300 }, (_, n) => ({
    externalId: `m${n}`,
    role: n % 2 ? "assistant" : "user",
    text: `Line ${n}`,
    at,
  }));
  const file = () => ({
    content: Readable.from([Buffer.from(JSON.stringify({ threads: [{ externalId: "t", title: "Lines", messages }] }))]),
  });
  expect(await importHistory(actor, file())).toMatchObject({ threads: 1, messages: 300 });
  expect(await importHistory(actor, file())).toMatchObject({ threads: 0, messages: 0, alreadyHere: 300 });
  const thread = await viewThread(actor, (await listThreads(actor))[0].id);
  expect(thread.messages.map(({ text, at }) => [text, at.toISOString()])).toEqual(
    messages.map(({ text }) => [text, at]),
  );
});
