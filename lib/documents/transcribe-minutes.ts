import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asActor } from "@/lib/db/client";
import type { LocalModel } from "@/lib/models/local/local-model";
import { listenWith, speechModel, TRANSCRIPTION_OFF, whyNotLoaded } from "@/lib/models/speech/speech-model";
import { transcribe, type Utterance } from "@/lib/models/speech/transcribe";
import { type Block, flatten } from "./blocks";
import { storePages } from "./pages";
import { PassageSplitter } from "./passages";
import type { ReaderProcess } from "./reading/reader-process";
import { advance, type Stored, showDownload } from "./stages";

/** A minute takes seconds, so a long recording is transcribed by many jobs, and other files get their turn in between. */
const MINUTES_PER_JOB = 8;
const REPORT_MS = 500;

/** Waits for the model, and shows its download. Resolves to whether it can be used. */
async function obtain(model: LocalModel, actor: Actor, id: string): Promise<boolean> {
  model.load();
  while (model.status?.state === "loading") {
    const { downloaded = 0, totalBytes = null } = model.status;
    if (!model.isOnDisk)
      await showDownload(actor, id, {
        language: "speech",
        bytes: Math.round(downloaded * (totalBytes ?? 0)),
        totalBytes,
      });
    await sleep(REPORT_MS);
  }
  await showDownload(actor, id, null);
  return model.status?.state === "ready";
}

function toBlock({ text, from, to }: Utterance, start: number): Block {
  const at = (seconds: number): number => Math.round((start + seconds) * 100) / 100;
  return { text, kind: "paragraph", place: { time: [at(from), at(to)] } };
}

/** Transcribes the next few minutes of a recording. Each can be searched as soon as it is stored. */
export async function transcribeMinutes(actor: Actor, document: Stored, reader: ReaderProcess): Promise<void> {
  const { id } = document;
  const model = speechModel();
  if (!model || !(await obtain(model, actor, id))) {
    return asActor(actor, async (tx) => {
      const found = await tx`
        update documents set unread_pages = unread_pages || scanned_pages, scanned_pages = '{}',
          ocr_problem = ${model ? whyNotLoaded(model) : TRANSCRIPTION_OFF}
        where id = ${id} and scanned_pages <> '{}'`;
      if (found.count) await advance(tx, actor, id);
    });
  }

  const minutes = document.scannedPages.slice(0, MINUTES_PER_JOB);
  let language = document.ocrLanguage ?? undefined;
  for (const page of minutes) {
    const sound = await reader.listen(page);
    const transcript = sound && (await transcribe(sound.samples, listenWith(model), language));
    language = transcript?.language ?? language;
    const blocks = transcript?.utterances.map((utterance) => toBlock(utterance, sound?.from ?? 0)) ?? [];
    const stillThere = await asActor(actor, async (tx) => {
      // A minute in which nobody speaks has been read. One that is damaged has not.
      const found = await tx`
        update documents set scanned_pages = array_remove(scanned_pages, ${page}::int), progress = ${page / document.pages}, stalls = 0,
          unread_pages = unread_pages || ${sound ? [] : [page]}::int[], ocr_language = ${language ?? null}, updated_at = now()
        where id = ${id} and ${page} = any(scanned_pages)`;
      if (!found.count) return false;
      await storePages(tx, document, [{ page, label: null, layout: flatten(blocks) }], new PassageSplitter());
      if (page === minutes.at(-1)) await advance(tx, actor, id);
      else if (blocks.length)
        await tx`update documents set status = 'searchable', revision = revision + 1 where id = ${id}`;
      return true;
    });
    if (!stillThere) return;
  }
}
