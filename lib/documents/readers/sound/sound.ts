import resampling from "@alexanderolsen/libsamplerate-js";
import { clockTime } from "@/lib/documents/places";
import { type Reader, refusal } from "@/lib/documents/readers/reader";
import { LIMITS } from "@/lib/limits";
import { Loudness, SPEECH_RATE } from "@/lib/models/speech/pauses";
import { count } from "@/lib/text";
import { openTrack, type Stretch } from "./track";

/** A recording's parts are its minutes, each with its ends moved to a pause. They have no text until they are transcribed. */

const PART_SECONDS = 60;
/** How far from the full minute a part may end. */
const LEEWAY_SECONDS = 6;

async function resample({ samples, rate }: Stretch): Promise<Float32Array> {
  if (rate === SPEECH_RATE) return samples;
  const converter = await resampling.create(1, rate, SPEECH_RATE);
  try {
    return converter.simple(samples);
  } finally {
    converter.destroy();
  }
}

export const readSound: Reader = async (bytes) => {
  const track = await openTrack(bytes);
  if (!(track.seconds > 0)) throw refusal("This recording has no sound in it. Download or export it again.");
  if (track.seconds > LIMITS.recordingHours * 3_600)
    throw refusal(
      `This recording lasts ${clockTime(track.seconds)}, and the limit is ${count(LIMITS.recordingHours, "hour")}. Split it into parts.`,
    );
  const parts = Math.max(1, Math.ceil((track.seconds - 2 * LEEWAY_SECONDS) / PART_SECONDS));

  /** It depends on nothing but the sound around it, so jobs that run apart agree on it. */
  async function endOf(part: number): Promise<number> {
    if (part === 0) return 0;
    if (part === parts) return track.seconds;
    const from = part * PART_SECONDS - LEEWAY_SECONDS;
    // Damage there should cost only the part that it lies in.
    const around = await track.decode(from, from + 2 * LEEWAY_SECONDS).catch(() => undefined);
    if (!around) return part * PART_SECONDS;
    return from + new Loudness(around.samples, around.rate).pause(0.5, 2 * LEEWAY_SECONDS - 0.5);
  }

  return {
    parts,
    read: (part) => ({ blocks: [], label: clockTime((part - 1) * PART_SECONDS), needsOcr: true }),
    listen: async (part) => {
      const [from, to] = [await endOf(part - 1), await endOf(part)];
      return { from, samples: await resample(await track.decode(from, to)) };
    },
  };
};
