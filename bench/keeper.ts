import { z } from "zod";
import { createProfile } from "@/lib/access/profiles";
import { addMemory, listMemories } from "@/lib/memory/memories";
import { proposalsByRule } from "@/lib/memory/rules";
import { dataFile, openWorkbench, percent, readJsonLines } from "./workbench";

/** A fact is labelled by words that any statement of it must have. */
const turnSchema = z.object({ text: z.string(), facts: z.array(z.array(z.string())) });
const groupSchema = z.object({ same: z.array(z.string()), different: z.array(z.string()) });

const states = (content: string, fact: string[]): boolean =>
  fact.every((word) => content.toLowerCase().includes(word.toLowerCase()));

function scoreRules(set: string, misses: boolean): void {
  const turns = readJsonLines(dataFile(`turns-${set}.jsonl`), turnSchema).map((turn) => ({
    ...turn,
    proposed: proposalsByRule(turn.text).map(({ content }) => content),
  }));
  const proposals = turns.flatMap(({ facts, proposed }) =>
    proposed.map((content) => ({ content, right: facts.some((fact) => states(content, fact)) })),
  );
  const found = turns.flatMap(({ facts, proposed }) =>
    facts.map((fact) => proposed.some((content) => states(content, fact))),
  );
  const right = proposals.map((proposal) => proposal.right);
  console.log(
    `${set}, ${turns.length} turns: ${right.filter(Boolean).length} of ${right.length} proposals are right (${percent(right)}%), and ${percent(found)}% of ${found.length} facts are found`,
  );
  if (!misses) return;
  for (const { content } of proposals.filter((proposal) => !proposal.right)) console.log(`  wrong: ${content}`);
  for (const { text, facts, proposed } of turns) if (facts.length > proposed.length) console.log(`  missed: ${text}`);
}

async function scoreParaphrases(set: string, misses: boolean): Promise<void> {
  const [left, merged]: [number[], boolean[]] = [[], []];
  for (const { same, different } of readJsonLines(dataFile(`paraphrases-${set}.jsonl`), groupSchema)) {
    const actor = { profileId: (await createProfile({ name: set })).id };
    for (const content of same) await addMemory(actor, { content });
    const kept = await listMemories(actor);
    left.push(kept.length);
    if (misses && kept.length > 1) console.log(`  apart: ${kept.map(({ content }) => content).join(" | ")}`);
    for (const content of different) {
      merged.push((await addMemory(actor, { content })).outcome === "reinforced");
      if (misses && merged.at(-1)) console.log(`  merged: ${content}`);
    }
  }
  const mean = (left.reduce((sum, size) => sum + size) / left.length).toFixed(2);
  console.log(
    `${set}: five paraphrases made one memory in ${left.filter((size) => size === 1).length} of ${left.length} groups (${mean} on average), and ${merged.filter(Boolean).length} of ${merged.length} near misses were taken for repeats`,
  );
}

export async function evaluateKeeper({
  misses = false,
  tuning,
}: {
  misses?: boolean;
  tuning?: boolean;
}): Promise<void> {
  const sets = tuning ? ["tuning"] : ["tuning", "held-out"];
  for (const set of sets) scoreRules(set, misses && set === "tuning");
  await openWorkbench();
  for (const set of sets) await scoreParaphrases(set, misses && set === "tuning");
}
