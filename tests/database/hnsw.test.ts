import { expect, it } from "vitest";
import { asActor } from "@/lib/db/client";
import { addMemory } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { embedQuery } from "@/lib/models/embedder";
import { nearestQuery } from "@/lib/search/vectors";
import { newActor, runFootnote, sql } from "../support/in-process";

runFootnote();

// With few memories the planner rightly prefers an exact scan.
it("recalls among 5,000 memories through the HNSW index, under row-level security", async () => {
  const actor = await newActor();
  const query = await embedQuery(actor, "old charts");
  // The others lean towards its subject by degrees. In pure noise, an approximate index has nothing to steer by.
  const [subject] = (await embedQuery(actor, "I collect antique maps.")).vectors;
  await sql`
      with added as (
        insert into memories (space_id, kind, content, importance, status, fingerprint, valid_from, confirmed_at)
        select ${actor.profileId}, 'general', 'Filler', 0.5, 'current', n, now(), now() from generate_series(1, 5000) n returning id, space_id, fingerprint::real / 2000 as lean)
      insert into vectors (space_id, memory_id, model, embedding)
      select space_id, id, ${query.model}, (
        select array_agg(random() - 0.5 + lean * value) from unnest(${subject}::real[]) value)::vector from added`;
  await addMemory(actor, { content: "I collect antique maps." });
  await sql`analyze vectors`;

  const plan = await asActor(actor, async (tx) => {
    expect(await tx`select row_security_active('vectors') as active`).toEqual([{ active: true }]);
    return JSON.stringify(
      await tx`explain ${nearestQuery(tx, { owner: "memory_id", spaceId: actor.profileId, query, limit: 30 })}`,
    );
  });
  expect(plan).toMatch(/Index Scan using vectors_hnsw_memory_id/);
  expect(plan).toContain("memberships");
  expect((await recall(actor, { query: "old charts and atlases", types: ["memory"] }))[0].text).toBe(
    "I collect antique maps.",
  );
});
