import { afterAll, beforeEach, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { configure, newThread, runFootnote } from "../support/in-process";

runFootnote();
const model = await modelDouble("openai");
afterAll(model.close);
beforeEach(() => {
  model.reset();
  configure({ ...model.settings, EMBEDDING_PROVIDER: "none", MODEL_SILENCE_SECONDS: "2" });
});

it.each([
  ["stalls before its first word", { text: "", cut: "stall" }, /sent nothing for 2 seconds\. Try again/],
  ["stalls part of the way", { text: "Once upon", cut: "stall" }, /sent nothing for 2 seconds\. Try again/],
  ["cuts its stream", { text: "Once upon", cut: true }, /broke off.*Try again/],
  [
    "sends what is not JSON",
    { text: "Once upon", cut: { raw: "data: \u0000<html>{\n\n" } },
    /could not be read\. Try again/,
  ],
  [
    "sends JSON of another shape",
    { text: "Once upon", cut: { raw: 'data: {"choices": 7}\n\n' } },
    /could not be read\. Try again/,
  ],
])("a provider that %s is reported, keeps what it wrote, and can be asked again", async (_, fault, message) => {
  const thread = await newThread();
  model.script.push(fault, { text: "The end." });
  expect(await thread.say("Write a saga")).toMatchObject({
    status: "failed",
    text: fault.text,
    error: expect.stringMatching(message),
  });
  expect(await thread.retry()).toMatchObject({ status: "done", text: "The end." });
});

it("asks again by itself after garbage that came before any text", async () => {
  model.script.push({ text: "", cut: { raw: "data: <html>\n\n" } }, { text: "The end." });
  expect(await (await newThread()).say("Write a saga")).toMatchObject({ status: "done", text: "The end." });
});
