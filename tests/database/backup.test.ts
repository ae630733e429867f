import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { unseal } from "@/lib/db/sealing";
import { readPieces } from "@/lib/documents/files";
import { sealedAs } from "@/lib/integrations/webhooks/endpoints";
import { restoreBackup } from "@/lib/lifecycle/backup/restore";
import { writeBackup } from "@/lib/lifecycle/backup/write";
import { addMemory } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { decideApproval } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import { viewThread } from "@/lib/runs/views";
import { listThreads } from "@/lib/threads/listing";
import { searchDouble } from "../doubles/search";
import { FIXTURE, rowsIn, withBackup } from "../support/backups";
import { scratchFolder } from "../support/environment";
import { configure, runFootnote, sql } from "../support/in-process";

runFootnote({ jobs: false });
const search = await searchDouble();
afterAll(search.close);

it("opens the first release's backup whole, and goes on from it", async () => {
  configure({ SEARXNG_URL: search.url });
  const cutShort = (backup) => ({
    ...backup,
    lines: (table) => (table.name === "footnote.vectors" ? [] : backup.lines(table)),
  });
  await expect(withBackup(FIXTURE, (backup) => restoreBackup(cutShort(backup)))).rejects.toThrow(
    /vectors has 0 of its/,
  );
  expect(await sql`select from profiles`).toHaveLength(0);

  expect(await withBackup(FIXTURE, restoreBackup)).toBe(0);
  const again = join(scratchFolder(), "again.zip");
  await writeBackup(again);
  const [before, after] = [await rowsIn(FIXTURE), await rowsIn(again)];
  expect(Object.values(before).filter((rows) => rows.length).length).toBeGreaterThan(25);
  // A migration has the worker read each current memory again, and so marks what recall has cached as out of date.
  const { "footnote.recall_versions": _, ...stored } = before;
  const memories = before["footnote.memories"].map((row) =>
    row.status === "current" ? { ...row, linked: "false" } : row,
  );
  expect(after).toMatchObject({ ...stored, "footnote.memories": memories });

  const [{ id: profileId }] = await sql`select id from profiles where name = 'Ada'`;
  const ada = { profileId };
  const threadCalled = async (title) =>
    viewThread(ada, (await listThreads(ada, {})).find((each) => each.title === title).id);
  const [source] = (await threadCalled("Kettle")).messages[1].sources;
  expect(source.text).toContain("the base is wet");
  expect(Buffer.concat(await Array.fromAsync(readPieces(ada, source.documentId))).toString()).toMatch(
    /^%PDF[\s\S]*%%EOF\s*$/,
  );
  expect((await recall(ada, { query: "Where do I work?", types: ["memory"] }))[0].text).toContain("Contoso");
  expect((await addMemory(ada, { content: "I work at Fabrikam." })).outcome).toBe("superseded");
  const [webhook] = await sql`select id, sealed_secret from webhooks`;
  expect(unseal(sealedAs(webhook.id), webhook.sealedSecret)).toBe("a made-up secret");
  expect(await sql`select from pg_indexes where indexname like 'vectors_hnsw_%'`).toHaveLength(3);
  const { approval } = await threadCalled("Regatta");
  const turn = await awaitTurn(ada, await decideApproval(ada, approval.id, { decision: "approve" }));
  expect(turn).toMatchObject({ status: "done", text: expect.stringContaining("Meridian") });

  await expect(withBackup(FIXTURE, restoreBackup)).rejects.toThrow(/already has people’s data/);
});
