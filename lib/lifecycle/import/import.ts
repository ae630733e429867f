import { readProfile } from "@/lib/access/profiles";
import { type Actor, asActor } from "@/lib/db/client";
import { isFilePath } from "@/lib/lifecycle/archive/format";
import { archiveImporter } from "@/lib/lifecycle/archive/restore";
import { expired } from "@/lib/lifecycle/retention";
import { LIMITS, sizeOf } from "@/lib/limits";
import { count } from "@/lib/text";
import type { Importer } from "./importer";
import { type Part, partsOf } from "./parts";
import { conversationParts, readThreads } from "./read-threads";
import { tooLarge } from "./refusals";
import { type ImportProgress, type ImportReport, Tally } from "./report";
import { withSpooled } from "./spool";
import { storeThreads } from "./store-threads";

const totalBytes = (parts: Part[]): number => parts.reduce((total, { bytes }) => total + bytes, 0);

function conversationImporter(actor: Actor, all: Part[]): Importer {
  return {
    parts: conversationParts(all),
    async check(parts) {
      for await (const _ of readThreads(parts, () => {}));
    },
    store: (parts, tally) => storeThreads(actor, readThreads(parts, tally.skip), tally),
  };
}

/** The same parts, which say how much of them all has been read whenever that grows by a hundredth. */
function metered(parts: Part[], tell: (fraction: number) => void): Part[] {
  const total = totalBytes(parts);
  let done = 0;
  let told = 0;
  tell(0);
  return parts.map((part) => ({
    ...part,
    async *read() {
      for await (const chunk of part.read()) {
        yield chunk;
        done += chunk.length;
        const hundredths = Math.min(100, Math.floor((done / total) * 100));
        if (hundredths > told) tell(hundredths / 100);
        told = hundredths;
      }
    },
  }));
}

/** The profile's settings that bear on what has just been added. */
function warnings(actor: Actor): Promise<string[]> {
  return asActor(actor, async (tx) => {
    const { memoryPaused, keepThreadsDays } = await readProfile(tx);
    const due = keepThreadsDays && (await tx`select from ${expired(tx)} due where type = 'thread'`).count;
    return [
      memoryPaused && "Memory is paused, so no memories are made from these messages.",
      due &&
        `This profile keeps unused threads for ${count(keepThreadsDays, "day")}, so ${count(due, "older thread")} will be deleted. To keep them, change that setting and import again.`,
    ].filter((note) => typeof note === "string");
  });
}

/**
 * Imports a ChatGPT or Claude export, the API's JSON or a Footnote archive, in bounded memory. The whole file is
 * checked before any of it is stored. Vectors and memories follow as jobs.
 */
export function importHistory(
  actor: Actor,
  { content }: { content: AsyncIterable<Uint8Array> },
  onProgress: (progress: ImportProgress) => void = () => {},
): Promise<ImportReport> {
  return withSpooled(content, async (file, bytes) => {
    const all = await partsOf(file, bytes);
    const { parts, check, store } = (await archiveImporter(actor, all)) ?? conversationImporter(actor, all);
    if (totalBytes(parts.filter(({ path }) => !isFilePath(path ?? ""))) > LIMITS.importJsonBytes)
      throw tooLarge(`This file holds more than ${sizeOf(LIMITS.importJsonBytes)} of JSON. Import it in parts.`);

    const tally = new Tally();
    const during = (stage: ImportProgress["stage"]): Part[] =>
      metered(parts, (fraction) => onProgress({ stage, fraction, ...tally.added }));
    await check(during("checking"));
    await store(during("storing"), tally);
    tally.skip("otherFile", all.length - parts.length);
    if (tally.added.messages) tally.notes.push(...(await warnings(actor)));
    return tally.report();
  });
}
