import { canWrite } from "@/lib/access/rights";
import { asActor } from "@/lib/db/client";
import type { Document } from "@/lib/documents/documents";
import { FootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { rememberAsAsked } from "@/lib/memory/extraction/extract";
import { clip } from "@/lib/text";
import { readEvidence, type Source } from "@/lib/turn/evidence/sources";
import { plain } from "@/lib/turn/generate/quotes";
import type { Step, TurnContext } from "@/lib/turn/state";
import { mediaToRemember, rememberMedia } from "./media-memories";

/** "Remember that…". It acts first and confirms after, in Footnote's own words, so that the confirmation is always true. */

export const NO_MEMORY_HERE = "A temporary chat neither reads nor changes memory. Tell me this in an ordinary thread.";

export const ONLY_READS =
  "You cannot change the memory of this thread’s space. For your own, tell me in a personal thread.";

export const mayWrite = ({ actor, spaceId }: TurnContext): Promise<boolean> =>
  asActor(actor, (tx) => canWrite(tx, spaceId));

function readMemories({ actor, threadId }: TurnContext, ids: string[]): Promise<Source[]> {
  return asActor(actor, (tx) =>
    readEvidence(
      tx,
      threadId,
      ids.map((id) => ({ type: "memory", id, score: 1 })),
    ),
  );
}

export const quoted = (sources: Source[]): string[] =>
  sources.map(({ text }, index) => `“${plain(clip(text, 300))}” [${index + 1}]`);

async function rememberOnRequest(turn: TurnContext, media: Document[]): Promise<void> {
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
  const kept = media.length
    ? await rememberMedia(turn, media)
    : await rememberAsAsked(turn.actor, { ...turn.question, spaceId: turn.spaceId });
  const sources = await readMemories(
    turn,
    kept.flatMap(({ id }) => id ?? []),
  );
  if (!sources.length && media.length) return turn.live.write("I have not kept it.");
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

export const remember: Step = async ({ background }, turn) => {
  turn.live.describe({ route: "direct" });
  await rememberOnRequest(turn, mediaToRemember(turn.question.text, background));
  return { answered: true };
};
