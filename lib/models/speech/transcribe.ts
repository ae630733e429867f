import { deflateSync } from "node:zlib";
import type { Heard } from "@/lib/models/local/protocol";
import { Loudness, SPEECH_RATE } from "./pauses";

/** Sound of any length, given to Whisper in windows that end at pauses. Times are in seconds. */

/** Whisper on one window, given the language that was heard before it. */
export type Listen = (samples: Float32Array, language: string | undefined) => Promise<Heard>;

/** One sentence, or a few short ones. */
export interface Utterance {
  text: string;
  from: number;
  to: number;
}

export interface Transcript {
  utterances: Utterance[];
  /** The last that was heard, as Whisper's code for it. */
  language: string | undefined;
}

const WINDOW = { longest: 29, cutFrom: 21, margin: 0.3 };
/** With so much sound left after its last words, Whisper may have stopped early, and is given the rest again. */
const UNHEARD_SECONDS = 1.5;
/** Text that shrinks to less than `share` when compressed is a loop. Its window is heard again in halves, unless it is short or likely to be music. */
const LOOP = { share: 1 / 2.4, shortestSplit: 6, noSpeech: 0.5 };
/** The likelier it is that nobody speaks, the surer the model must be of its words. Clear speech is under 0.1. */
const DOUBTS = [
  { noSpeech: 0.2, logProbability: -1 },
  { noSpeech: 0.6, logProbability: -0.5 },
];
const UTTERANCE = { longestGap: 2, longest: 20 };
/** How Whisper writes what is not speech: "[Music]", "(laughs)", "*sighs*", "♪ la la ♪". */
const NOT_SPEECH = /\[[^\]]*(\]|$)|^\s*[(（][^)）]*([)）]|$)|\*[^*]*\*|[♪♫][^♪♫]*[♪♫]?|>>/g;
const ENDS_SENTENCE = /\p{Sentence_Terminal}["'”’»)]*$/u;

function loops({ segments, hasEnded }: Heard): boolean {
  const text = Buffer.from(segments.map((each) => each.text.replace(NOT_SPEECH, "")).join(""));
  return text.length > 0 && (!hasEnded || deflateSync(text).length < text.length * LOOP.share);
}

/** The segments that are words, and that the model did not make up. */
function spoken({ segments, noSpeech }: Heard): Heard["segments"] {
  const words = segments
    .map((segment) => ({ ...segment, text: segment.text.replace(NOT_SPEECH, "") }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const total = (of: (segment: Heard["segments"][number]) => number): number =>
    words.reduce((sum, segment) => sum + of(segment) * segment.text.length, 0);
  const sureness = total(({ logProbability }) => logProbability) / total(() => 1);
  return DOUBTS.some((doubt) => noSpeech > doubt.noSpeech && sureness < doubt.logProbability) ? [] : words;
}

/** Whisper breaks its lines anywhere. A sentence that is quoted or checked must be whole. */
function intoSentences(segments: Utterance[]): Utterance[] {
  const joined: Utterance[] = [];
  for (const segment of segments) {
    const open = joined.at(-1);
    const continues =
      open &&
      !ENDS_SENTENCE.test(open.text.trim()) &&
      segment.from - open.to < UTTERANCE.longestGap &&
      open.to - open.from < UTTERANCE.longest;
    if (continues) Object.assign(open, { text: open.text + segment.text, to: segment.to });
    else joined.push({ ...segment });
  }
  return joined.map((each) => ({ ...each, text: each.text.replace(/\s+/g, " ").trim() }));
}

/** `samples` are of one channel, at `SPEECH_RATE`. */
export async function transcribe(samples: Float32Array, listen: Listen, earlierLanguage?: string): Promise<Transcript> {
  const loudness = new Loudness(samples);
  const segments: Utterance[] = [];
  let language = earlierLanguage;

  /** Resolves to the time up to which the window has been dealt with. */
  async function hear(start: number, end: number): Promise<number> {
    const sound = loudness.trim(start, end);
    if (!sound) return end;
    const [from, to] = [Math.max(start, sound[0] - WINDOW.margin), Math.min(end, sound[1] + WINDOW.margin)];
    const heard = await listen(samples.slice(Math.round(from * SPEECH_RATE), Math.round(to * SPEECH_RATE)), language);
    if (loops(heard)) {
      if (heard.noSpeech > LOOP.noSpeech || to - from < LOOP.shortestSplit) return end;
      // In speech, a loop seldom comes back in a shorter window.
      const middle = loudness.pause(from + (to - from) / 3, to - (to - from) / 3);
      await hearAll(start, middle);
      await hearAll(middle, end);
      return end;
    }
    const words = spoken(heard);
    if (words.length) language = heard.language;
    for (const segment of words) {
      const times = [Math.min(to, from + segment.from), Math.min(to, from + (segment.to ?? to))] as const;
      const [first, last] = loudness.trim(...times) ?? times;
      segments.push({ text: segment.text, from: first, to: last });
    }
    const reached = from + (heard.segments.at(-1)?.to ?? to);
    const stoppedEarly = words.length > 0 && reached > from + 1 && sound[1] - reached > UNHEARD_SECONDS;
    return stoppedEarly ? loudness.pause(reached - WINDOW.margin, reached + WINDOW.margin) : end;
  }

  async function hearAll(start: number, end: number): Promise<void> {
    for (let at = start; at < end; ) {
      const fits = end - at <= WINDOW.longest;
      at = await hear(at, fits ? end : loudness.pause(at + WINDOW.cutFrom, Math.min(at + WINDOW.longest, end - 2)));
    }
  }

  await hearAll(0, samples.length / SPEECH_RATE);
  return { utterances: intoSentences(segments), language };
}
