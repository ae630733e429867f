import { asActor } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { rememberAsAsked } from "@/lib/memory/extract";
import { forget } from "@/lib/memory/forget";
import { recall } from "@/lib/memory/recall/recall";
import { forgetRequest } from "@/lib/memory/rules";
import { readEvidence, type Source } from "./evidence";
import { plain } from "./quotes";
import type { TurnContext } from "./state";

/** "Remember that…" and "Forget that…". Each acts first and confirms after, in Footnote's own words, so that the confirmation is always true. */

function readMemories({ actor, threadId }: TurnContext, ids: string[]): Promise<Source[]> {
  return asActor(actor, (tx) =>
    readEvidence(
      tx,
      threadId,
      ids.map((id) => ({ type: "memory", id, score: 1 })),
    ),
  );
}

const quoted = (sources: Source[]): string[] => sources.map(({ text }, index) => `“${plain(text)}” [${index + 1}]`);

export async function rememberOnRequest(turn: TurnContext): Promise<void> {
  if (turn.question.offRecord)
    return turn.live.write(
      "Memory was paused when you wrote this, so I have not kept it. Resume it, and tell me again.",
    );
  const kept = await rememberAsAsked(turn.actor, turn.question);
  const sources = await readMemories(
    turn,
    kept.flatMap(({ id }) => id ?? []),
  );
  if (kept.length && !sources.length)
    throw new FootnoteError(
      "conflict",
      "You had me forget this. To have it remembered again, send it as a new message.",
    );
  if (!sources.length) {
    throw new FootnoteError(
      "too_large",
      `A memory can have at most ${LIMITS.memoryCharacters.toLocaleString("en")} characters. Shorten it, or split it up.`,
    );
  }
  await turn.live.give(sources);
  turn.live.write(`I’ll remember that: ${quoted(sources).join(" ")}`);
}

/** Forgetting cannot be undone, so it happens only where one memory is plainly the one that is meant. */
export async function forgetOnRequest(turn: TurnContext): Promise<void> {
  const { actor, question, live } = turn;
  if (question.forgotten) return live.write("That has been forgotten already.");
  const hits = await recall(actor, {
    query: forgetRequest(question.text),
    types: ["memory"],
    limit: 5,
    history: false,
  });
  const [best, second] = hits.toSorted((a, b) => b.parts.similarity - a.parts.similarity);
  if (!best) return live.write("Nothing in Memory matches that. To have a message never recalled, delete its thread.");
  const hasAllWords = hits.filter(({ parts }) => (parts.words ?? 0) > 0.99);
  const clear =
    hasAllWords.length === 1 &&
    hasAllWords[0] === best &&
    (second?.parts.similarity ?? 0) < best.parts.similarity * 0.9;
  if (clear) {
    await asActor(actor, (tx) => forget(tx, best.id, { requestId: question.id }));
    return live.write(
      `I’ve forgotten that: “${plain(best.text)}” The messages that it came from stay in their threads, and are never used again.`,
    );
  }
  const sources = await readMemories(
    turn,
    hits.map(({ id }) => id),
  );
  await live.give(sources);
  live.write(
    `I have forgotten nothing yet, because I am not sure what you mean. Ask again in the memory’s own words, or open it and forget it there.\n\n- ${quoted(sources).join("\n- ")}`,
  );
}
