import { setTimeout as sleep } from "node:timers/promises";
import { type Document, getDocument, getPageText, isSearchable } from "@/lib/documents/documents";
import { shareDocument } from "@/lib/documents/upload";
import { languageOf } from "@/lib/language/detect";
import { LIMITS } from "@/lib/limits";
import { type Kept, propose } from "@/lib/memory/keeper";
import { asksToRemember, rememberRequest } from "@/lib/memory/requests";
import { tokenise } from "@/lib/search/tokenise";
import { clip } from "@/lib/text";
import type { Background } from "@/lib/turn/background";
import { whyUnreadable } from "@/lib/turn/evidence/library";
import { attachedJustNow } from "@/lib/turn/figures/pictures-meant";
import type { TurnContext } from "@/lib/turn/state";

/** "Remember this", of a picture or a recording. Its text is kept to find it by, and is never taken for the person's own words. */

const WAIT = { ms: 300_000, everyMs: 250 };
/** "This receipt" only points at it. */
const POINTING_WORDS = 1;

/** What the person says of it, if they do more than point. */
function noteIn(message: string): string | undefined {
  const note = rememberRequest(message)?.content;
  return note && tokenise(note, languageOf(message)).length > POINTING_WORDS ? note : undefined;
}

/** Those that came with a request to remember, or else the latest if the request only points. */
export function mediaToRemember(message: string, background: Background): Document[] {
  const media = background.documents.filter((document) => document.view === "picture" || document.view === "recording");
  if (!media.length || !asksToRemember(message)) return [];
  const fresh = attachedJustNow(media, background);
  if (fresh.length || noteIn(message)) return fresh;
  const latest = background.documents.reduce((a, b) => ((a.attachedAt ?? 0) > (b.attachedAt ?? 0) ? a : b));
  return media.includes(latest) ? [latest] : [];
}

async function openingOf({ actor }: TurnContext, { id, pages, scannedPages }: Document): Promise<string> {
  let text = "";
  for (
    let page = 1;
    page <= (pages ?? 0) && !scannedPages.includes(page) && text.length < LIMITS.memoryCharacters;
    page++
  )
    text += `${await getPageText(actor, id, page)}\n`;
  return text.trim();
}

/** As much of its text as a memory holds, once that has been read. */
async function waitForText(turn: TurnContext, { id, name }: Document): Promise<{ text: string } | { problem: string }> {
  for (let waited = 0; ; waited += WAIT.everyMs) {
    const document = await getDocument(turn.actor, id);
    const text = isSearchable(document) ? await openingOf(turn, document) : "";
    if (isSearchable(document) && (!document.scannedPages.length || text.length >= LIMITS.memoryCharacters))
      return { text: clip(text, LIMITS.memoryCharacters) };
    if (document.error) return { problem: `${name} ${whyUnreadable(document)}` };
    if (waited >= WAIT.ms) return { problem: `${name} is still being read. Ask again when it is done.` };
    if (!waited) turn.live.step(`Waiting for ${name} to be read`);
    await sleep(WAIT.everyMs, undefined, { signal: turn.live.signal });
  }
}

/** One memory for each. What cannot be kept is named in a notice. */
export async function rememberMedia(turn: TurnContext, media: Document[]): Promise<Kept[]> {
  const { actor, question, spaceId, live } = turn;
  const kept: Kept[] = [];
  for (const document of media) {
    const read = await waitForText(turn, document);
    if ("problem" in read) {
      live.notice(read.problem);
      continue;
    }
    const held = document.spaceId === spaceId ? document : await shareDocument(actor, document.id, { spaceId });
    const unnamed = `${document.view === "picture" ? "Picture" : "Recording"}: ${document.name}`;
    kept.push(
      await propose(actor, {
        kind: "general",
        content: clip(noteIn(question.text) ?? unnamed, LIMITS.memoryCharacters),
        fields: read.text ? { transcript: read.text } : {},
        documentId: held.id,
        origin: "explicit",
        source: question,
        spaceId,
      }),
    );
  }
  return kept;
}
