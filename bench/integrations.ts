import { createHmac, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { fact, questionAbout } from "./rig/made-up";
import { startProduct } from "./rig/product";
import { dataFile, readJsonLines } from "./workbench";

const ROUNDS = 200;

async function report(name: string, work: (round: number) => Promise<unknown>): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await work(round);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  console.log(`${name}: ${times[ROUNDS / 2]?.toFixed(0)} ms at p50, ${times[ROUNDS * 0.95]?.toFixed(0)} ms at p95`);
}

export async function measureIntegrations({ memories }: { memories: number }): Promise<void> {
  const { url, stop } = await startProduct({ ENTAILMENT_MODEL: "none", RERANKER_MODEL: "none" });
  const post = async (path: string, body: object, headers = {}): Promise<Record<string, string>> =>
    (await fetch(`${url}/api/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) })).json();
  const isBusy = async (): Promise<boolean> => {
    const { pendingJobs, modelsLoading } = await (await fetch(`${url}/api/health`)).json();
    return pendingJobs || modelsLoading;
  };
  try {
    const { id } = await post("/profiles", { name: "Ada" });
    const headers = { authorization: `Bearer ${(await post("/keys", { name: "Bench" }, { "x-profile": id })).key}` };
    const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode: "auto" } });
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/api/mcp`), { requestInit: { headers } }));
    const call = async (name: string, input: Record<string, string>): Promise<void> => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(JSON.stringify(content));
    };
    const said = readJsonLines(dataFile("routing-tuning.jsonl"), z.object({ text: z.string() }));
    await post("/import", { threads: [{ messages: said.map(({ text }) => ({ role: "user", text })) }] }, headers);
    while (await isBusy()) await sleep(250);
    for (let n = 0; n < memories; n++) await call("remember", { content: fact(n) });
    console.log(`With ${memories} memories and ${said.length} messages, ${ROUNDS} calls one after another:`);
    await report("remember", (round) => call("remember", { content: fact(memories + round) }));
    await report("recall", (round) => call("recall", { query: questionAbout(round) }));

    const { url: endpoint = "", secret = "" } = await post("/webhooks", { source: "github" }, headers);
    await report("a webhook's acknowledgement", async (round) => {
      const body = JSON.stringify({
        action: "opened",
        issue: { number: round, title: fact(round), body: fact(round).repeat(200) },
      });
      const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
      const signed = {
        "x-github-event": "issues",
        "x-github-delivery": randomUUID(),
        "x-hub-signature-256": signature,
      };
      const reply = await fetch(endpoint, { method: "POST", headers: signed, body });
      if (!reply.ok) throw new Error(await reply.text());
    });
  } finally {
    await stop();
  }
}
