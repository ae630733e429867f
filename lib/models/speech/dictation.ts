import { FootnoteError, limitReached, unavailable } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import type { LocalModel } from "@/lib/models/local/local-model";
import { singleton } from "@/lib/singleton";
import { count } from "@/lib/text";
import { SPEECH_RATE } from "./pauses";
import { listenWith, speechModel, TRANSCRIPTION_OFF, whyNotLoaded } from "./speech-model";
import { transcribe } from "./transcribe";

/** Speech into text, for a person who is waiting. Neither is stored or logged. */

export const DICTATION_TYPE = "audio/pcm";
export const DICTATION_BYTES = LIMITS.dictationMinutes * 60 * SPEECH_RATE * 2;
export const DICTATION_TOO_LONG = `A dictation can last at most ${count(LIMITS.dictationMinutes, "minute")}. Attach a longer recording as a file.`;
const AT_ONCE = { each: 2, all: 16 };
const LOAD_WAIT_MS = 30_000;

/** Starts fetching or loading the model, which then overlaps with the speaking. It tries again after a failure. */
export function prepareDictation(): void {
  const model = speechModel();
  if (!model) throw new FootnoteError("model_unavailable", TRANSCRIPTION_OFF);
  model.load();
}

async function readyModel(): Promise<LocalModel> {
  const model = speechModel();
  if (!model) throw new FootnoteError("model_unavailable", TRANSCRIPTION_OFF);
  if (await model.ready(LOAD_WAIT_MS)) return model;
  if (model.status?.state !== "loading") throw new FootnoteError("model_unavailable", whyNotLoaded(model));
  throw unavailable(`Fetching the speech model: ${Math.floor((model.status.downloaded ?? 0) * 100)}%`);
}

function samplesOf(type: string, bytes: Buffer): Float32Array {
  // Anything else would be heard as noise, and give no error.
  if (type !== DICTATION_TYPE || !bytes.length || bytes.length % 2 || bytes.toString("latin1", 0, 4) === "RIFF")
    throw new FootnoteError(
      "invalid_request",
      `The body must be ${DICTATION_TYPE}: 16-bit little-endian samples of one channel at 16 kHz, with no header. Upload a file as a document.`,
    );
  return Float32Array.from({ length: bytes.length / 2 }, (_, index) => bytes.readInt16LE(index * 2) / 2 ** 15);
}

/** `read` gives the sound, and is called only once there is a place for it. */
export async function dictate(
  profileId: string,
  type: string,
  signal: AbortSignal,
  read: () => Promise<Buffer>,
): Promise<{ text: string; language: string | null }> {
  const running = singleton("dictations", (): string[] => []);
  if (running.length >= AT_ONCE.all || running.filter((each) => each === profileId).length >= AT_ONCE.each)
    throw limitReached("Other dictations are being transcribed. Try again in a moment.", 2);
  running.push(profileId);
  try {
    const samples = samplesOf(type, await read());
    const { utterances, language } = await transcribe(samples, listenWith(await readyModel(), signal));
    return { text: utterances.map(({ text }) => text).join(" "), language: language ?? null };
  } finally {
    running.splice(running.indexOf(profileId), 1);
  }
}
