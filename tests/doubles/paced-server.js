// A model and a SearXNG in a process of their own, for benchmarks: node paced-server.js <ms to the first token>.
// A message with "tag-x-20-5" is answered by 20 words, x.0 to x.19, five milliseconds apart. GET /counts says what was asked.
// POST /script {text, gapMs} sets the next answer.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const firstTokenMs = Number(process.argv[2]);
const counts = {};
const scripts = [];
const note = (what) => {
  counts[what] = (counts[what] ?? 0) + 1;
};
const ASIDES = [
  ["gate", /^Decide how/, { route: "direct", confidence: 0.95, query: "" }],
  ["title", /^Write a title/, { title: "A written title" }],
  ["summary", /^Update the running summary/, { summary: "A written summary." }],
  ["extract", /^List the lasting facts/, { memories: [] }],
];

async function chat({ messages, stream, model }, response) {
  const [purpose = "answer", , aside] = ASIDES.find(([, opening]) => opening.test(messages[0].content)) ?? [];
  const tags = [...JSON.stringify(messages.at(-1).content).matchAll(/tag-(\w+)-(\d+)-(\d+)/g)];
  const [, tag = "word", length = 20, gap = 5] = tags.at(-1) ?? [];
  note(purpose);
  if (purpose === "title") note(`title ${tag}`);
  const script = aside ? undefined : scripts.shift();
  const made = () => Array.from({ length }, (_, n) => `${n ? " " : ""}${tag}.${n}`);
  const words = aside ? [JSON.stringify(aside)] : (script?.text.split(/(?= )/) ?? made());
  const usage = { prompt_tokens: Math.ceil(JSON.stringify(messages).length / 4), completion_tokens: words.length };
  const reply = (choice) => JSON.stringify({ id: "c", created: 1, model, choices: [{ index: 0, ...choice }], usage });
  await sleep(firstTokenMs);
  if (!stream)
    return response.end(reply({ message: { role: "assistant", content: words.join("") }, finish_reason: "stop" }));
  response.setHeader("content-type", "text/event-stream");
  for (const content of words) {
    if (response.destroyed) return;
    response.write(`data: ${reply({ delta: { content } })}\n\n`);
    if (script?.gapMs !== 0) await sleep(script?.gapMs ?? Number(gap));
  }
  response.end(`data: ${reply({ delta: {}, finish_reason: "stop" })}\n\ndata: [DONE]\n\n`);
}

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://double");
  const send = (body) => response.end(JSON.stringify(body));
  response.setHeader("content-type", "application/json");
  if (pathname === "/v1/chat/completions")
    return json(request).then(
      (body) => chat(body, response),
      () => {},
    );
  if (pathname === "/v1/models") return send({ object: "list", data: [{ id: "paced", object: "model" }] });
  if (pathname === "/script") return send(scripts.push(await json(request)));
  if (pathname === "/counts") return send(counts);
  if (pathname !== "/search") return response.writeHead(404).end("{}");
  note(`search ${searchParams.get("q")}`);
  await sleep(firstTokenMs);
  send({ results: [{ url: "https://news.example/a", title: "Today", content: `${searchParams.get("q")}: sunny.` }] });
});
server.keepAliveTimeout = 600_000;
server.listen({ port: 0, host: "127.0.0.1", backlog: 4_096 }, () => process.send(server.address().port));
process.on("disconnect", () => process.exit(0));
