import { expect, it, vi } from "vitest";
import { localModel } from "@/lib/models/local/local-model";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { configure, newThread, runFootnote } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();

it("lets the reranker reorder and rescore, and goes on without it past its deadline", async () => {
  configure({ EMBEDDING_PROVIDER: "none" });
  const thread = await newThread();
  await thread.upload(await makePdf(KETTLE));
  const search = async () => (await searchThread(thread.actor, thread.id, { query: "kettle warranty" })).passages;
  const firstStage = await search();

  configure({ EMBEDDING_PROVIDER: "none", RERANKER_MODEL: "double", RERANKER_DEADLINE_MS: "50" });
  const reranker = localModel({ task: "rerank", candidates: ["double"] });
  reranker.status = { state: "ready", model: "double" };
  const run = vi
    .spyOn(reranker, "run")
    .mockImplementation(async ({ texts }) => ({ logits: texts.map((text) => (text.includes("vinegar") ? 30 : -30)) }));
  expect([firstStage[0].page, (await search())[0]]).toMatchObject([3, { page: 2, score: expect.closeTo(1) }]);

  run.mockImplementation((_, { signal }) => new Promise((_, reject) => signal.addEventListener("abort", reject)));
  expect(await search()).toEqual(firstStage);
});
