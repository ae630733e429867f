import { canWrite } from "@/lib/access/rights";
import { asActor } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { rememberAsAsked } from "@/lib/memory/extract";
import { forget } from "@/lib/memory/forget";
import { recall } from "@/lib/memory/recall/recall";
import type { Hit } from "@/lib/memory/recall/recallable";
import { forgetRequest } from "@/lib/memory/rules";
import { sensesOf } from "@/lib/memory/words";
import { readEvidence, type Source } from "@/lib/turn/evidence/sources";
import { plain } from "@/lib/turn/generate/quotes";
import type { Step, TurnContext } from "@/lib/turn/state";

/** "Remember that…" and "Forget that…". Each acts first and confirms after, in Footnote's own words, so that the confirmation is always true. */

const NO_MEMORY_HERE = "A temporary chat neither reads nor changes memory. Tell me this in an ordinary thread.";

const ONLY_READS = "You cannot change the memory of this thread’s space. For your own, tell me in a personal thread.";

const mayWrite = ({ actor, spaceId }: TurnContext): Promise<boolean> => asActor(actor, (tx) => canWrite(tx, spaceId));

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

async function rememberOnRequest(turn: TurnContext): Promise<void> {
  if (turn.temporary) return turn.live.write(NO_MEMORY_HERE);
  if (turn.question.offRecord)
    return turn.live.write(
      "Memory was paused when you wrote this, so I have not kept it. Resume it, and tell me again.",
    );
  if (!(await mayWrite(turn))) return turn.live.write(ONLY_READS);
  if (turn.spaceId !== turn.actor.profileId && !/^\W*(?:please,? )?remember\b/i.test(turn.question.text))
    return turn.live.write(
      "Nothing has been shared. To share it with everyone in this space, begin with “Remember that”.",
    );
  const kept = await rememberAsAsked(turn.actor, { ...turn.question, spaceId: turn.spaceId });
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
  await turn.live.recordSources(sources);
  const space = sources[0]?.type === "memory" && sources[0].shared?.space;
  turn.live.write(
    `I’ll remember that${space ? `, for everyone in ${plain(space)}` : ""}: ${quoted(sources).join(" ")}`,
  );
}

/** The one memory that has all the request's words, unless it also says something else. */
function plainlyMeant(request: string, hits: Hit[]): Hit | undefined {
  const asked = new Set(sensesOf(request));
  const having = hits.filter(({ text }) => asked.size && asked.isSubsetOf(new Set(sensesOf(text))));
  const [only, another] = having.some(({ validTo }) => !validTo) ? having.filter(({ validTo }) => !validTo) : having;
  const saysMore =
    only && /\band\b|[,;\n]|[.!] \S/.test(only.text) && !asked.isSupersetOf(new Set(sensesOf(only.text)));
  return another || saysMore ? undefined : only;
}

/** Forgetting cannot be undone, so it happens only where one memory is plainly the one that is meant. */
async function forgetOnRequest(turn: TurnContext): Promise<void> {
  const { actor, question, live } = turn;
  if (turn.temporary) return live.write(NO_MEMORY_HERE);
  if (question.forgotten) return live.write("That has been forgotten already.");
  if (!(await mayWrite(turn))) return live.write(ONLY_READS);
  const query = forgetRequest(question.text) ?? "";
  const hits = await recall(actor, { query, types: ["memory"], limit: 6, history: true, spaceIds: [turn.spaceId] });
  if (!hits.length)
    return live.write("Nothing in Memory matches that. To have a message never recalled, delete its thread.");
  const best = plainlyMeant(query, hits);
  if (best) {
    await asActor(actor, (tx) => forget(tx, actor, best.id, { requestId: question.id }));
    return live.write(
      `I’ve forgotten that: “${plain(best.text)}” The messages that it came from stay in their threads, and are never used again.`,
    );
  }
  const sources = await readMemories(
    turn,
    hits.map(({ id }) => id),
  );
  await live.recordSources(sources);
  live.write(
    `I have forgotten nothing yet, because I am not sure what you mean. Ask again in the memory’s own words, or open it and forget it there.\n\n- ${quoted(sources).join("\n- ")}`,
  );
}

export const changeMemory: Step = async ({ understanding }, turn) => {
  turn.live.describe({ route: "direct" });
  await (understanding.task === "forget" ? forgetOnRequest(turn) : rememberOnRequest(turn));
  return { answered: true };
};
