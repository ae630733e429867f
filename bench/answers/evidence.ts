import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { openDocumentSet } from "../document-set";
import { median } from "../rig/figures";
import { percent, withProgress } from "../workbench";
import { askInNewThread, pagesSent, promptOf } from "./turns";

/** A server that reports a window and answers every request with one word, so that the product sends its real prompts. */
async function startRecipient(window: number): Promise<string> {
  const choice = { index: 0, finish_reason: "stop" };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await Array.fromAsync(request)).toString();
    if (request.url === "/v1/models")
      return response.end(JSON.stringify({ data: [{ id: "none", max_model_len: window }] }));
    if (!body) return response.writeHead(404).end();
    if (!JSON.parse(body).stream)
      return response.end(JSON.stringify({ choices: [{ ...choice, message: { content: "Noted." } }] }));
    response.end(
      `data: ${JSON.stringify({ choices: [{ ...choice, delta: { content: "Noted." } }] })}\n\ndata: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

/** The share of all questions with an answer whose evidence page is in the prompt. It needs no model. */
export async function evaluateEvidence(
  folder: string,
  { window, misses }: { window: number; misses?: boolean },
): Promise<void> {
  Object.assign(process.env, {
    MODEL_PROVIDER: "openai",
    OPENAI_BASE_URL: await startRecipient(window),
    OPENAI_API_KEY: "",
    CHAT_MODEL: "",
    CRAG_MODEL: "",
  });
  const set = await openDocumentSet(folder, ({ pages }) => pages.length > 0);
  const results = await withProgress("Asking", set.questions, async (question) => {
    const { turn, calls } = await askInNewThread(set, question);
    if (turn.error) throw new Error(`“${question.question}” failed: ${turn.error}`);
    const sent = pagesSent(turn, calls);
    const last = calls.findLast(({ purpose }) => purpose === "answer");
    return {
      ...question,
      sent,
      route: turn.route,
      some: question.pages.some((page) => sent.includes(page)),
      every: question.pages.every((page) => sent.includes(page)),
      characters: last ? promptOf(last).length : 0,
    };
  });
  for (const { pdf, question, pages, sent, route, some } of misses ? results : [])
    if (!some)
      console.log(`${pdf}, pages ${pages}: ${question}\n  ${route}, sent ${[...new Set(sent)].join(", ") || "none"}`);

  console.log(`Evidence in the prompt, at a window of ${window.toLocaleString("en")} tokens`);
  const groups = [["all", results] as const, ...Map.groupBy(results, ({ source }) => source)];
  const rows = groups.map(([source, group]) => [
    source,
    {
      questions: group.length,
      "an evidence page": percent(group.map(({ some }) => some)),
      "every evidence page": percent(group.map(({ every }) => every)),
      "no passage at all": percent(group.map(({ sent }) => !sent.length)),
      "characters, p50": median(group.map(({ characters }) => characters)),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
