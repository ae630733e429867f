import type { PretrainedModelOptions, Tensor } from "@huggingface/transformers";
import type { Engine } from "./engines";
import type { Heard } from "./protocol";
import type { Transformers } from "./runtime";

/** Whisper on one window of sound. The library's own pipeline assumes English, and does not tell how sure the model was. */

/** The ids of the tokens that are not words. Those from `firstTime` on are times. */
interface Vocabulary {
  end: number;
  start: number;
  /** By code. Empty for a model that knows only English. */
  languages: Map<string, number>;
  transcribe: number;
  noSpeech: number;
  firstTime: number;
}

const SECONDS_A_STEP = 0.02;
/** The decoder has 448 places. Fast speech in a script that takes many tokens needs most of them. */
const TOKENS = { most: 440, least: 24, aSecond: 16 };
/** A language takes over from the one heard before only when it is so many times as likely. */
const SWITCH_ODDS = 4;
/** So many tokens that only repeat a few are a loop, which would otherwise run to the limit. */
const LOOP = { tokens: 60, longestPeriod: 10 };
const NEVER = Number.NEGATIVE_INFINITY;

function largest(scores: Float32Array): number {
  let most = NEVER;
  for (const score of scores) if (score > most) most = score;
  return most;
}

function logSumExp(scores: Float32Array): number {
  const most = largest(scores);
  let sum = 0;
  for (const score of scores) if (score > most - 20) sum += Math.exp(score - most);
  return most + Math.log(sum);
}

function endsInLoop(tokens: number[]): boolean {
  const last = tokens.slice(-LOOP.tokens);
  const repeats = (period: number): boolean => last.every((token, at) => at < period || token === last[at - period]);
  return last.length === LOOP.tokens && Array.from({ length: LOOP.longestPeriod }, (_, at) => at + 1).some(repeats);
}

/** Keeps one decoding to Whisper's grammar: a language, the task, and then words between pairs of rising times. */
class Decoding {
  language = "en";
  noSpeech = 0;
  hasLooped = false;
  /** Of each token after the prompt. */
  readonly logProbabilities: number[] = [];
  readonly promptLength: number;

  constructor(
    private readonly ids: Vocabulary,
    private readonly earlierLanguage: string | undefined,
  ) {
    this.promptLength = ids.languages.size ? 3 : 1;
  }

  /** Rules out, in `scores`, each token that cannot follow `tokens`. */
  restrict(tokens: number[], scores: Float32Array): void {
    if (tokens.length === 1) this.noSpeech = Math.exp((scores[this.ids.noSpeech] ?? NEVER) - logSumExp(scores));
    if (tokens.length < this.promptLength) {
      const next = tokens.length === 1 ? this.chooseLanguage(scores) : this.ids.transcribe;
      scores.fill(NEVER)[next] = 0;
      return;
    }
    this.hasLooped = endsInLoop(tokens);
    if (this.hasLooped) scores.fill(NEVER)[this.ids.end] = 0;
    else this.restrictTimes(tokens.slice(this.promptLength), scores);
    this.logProbabilities.push(largest(scores) - logSumExp(scores));
  }

  private chooseLanguage(scores: Float32Array): number {
    const scoreOf = ([code, id]: [string, number]): number =>
      (scores[id] ?? NEVER) + (code === this.earlierLanguage ? Math.log(SWITCH_ODDS) : 0);
    const [code, id] = [...this.ids.languages].reduce((best, each) => (scoreOf(each) > scoreOf(best) ? each : best));
    this.language = code;
    return id;
  }

  private restrictTimes(written: number[], scores: Float32Array): void {
    const { end, firstTime } = this.ids;
    const isTime = (token = firstTime): boolean => token >= firstTime;
    const hasOpened = written.length > 0 && isTime(written.at(-1)) && isTime(written.at(-2));
    const hasClosed = isTime(written.at(-1)) && !isTime(written.at(-2));
    scores.fill(NEVER, end + 1, (written.findLast(isTime) ?? firstTime - 1) + (hasClosed ? 0 : 1));
    if (!written.length) scores.fill(NEVER, 0, firstTime);
    else if (hasOpened) scores.fill(NEVER, firstTime);
    else if (hasClosed) scores.fill(NEVER, 0, end);
    // The probability of "a time comes next" is spread over many tokens.
    if (logSumExp(scores.subarray(firstTime)) > largest(scores.subarray(0, firstTime)))
      scores.fill(NEVER, 0, firstTime);
  }
}

function vocabularyOf(config: Record<string, unknown>): Vocabulary {
  const { eos_token_id, decoder_start_token_id, no_timestamps_token_id, lang_to_id, task_to_id } = Object(config);
  return {
    end: Number(eos_token_id),
    start: decoder_start_token_id,
    languages: new Map(Object.entries<number>(lang_to_id ?? {}).map(([token, id]) => [token.slice(2, -2), id])),
    transcribe: task_to_id?.transcribe,
    noSpeech: no_timestamps_token_id - 1,
    firstTime: no_timestamps_token_id + 1,
  };
}

export async function loadWhisper(
  library: Transformers,
  name: string,
  options: PretrainedModelOptions,
): Promise<Engine> {
  const { model, tokenizer, processor } = await library.pipeline("automatic-speech-recognition", name, {
    ...options,
    model_file_name: undefined,
    dtype: { encoder_model: "fp32", decoder_model_merged: "q8" },
  });
  const ids = vocabularyOf(Object(model.generation_config));
  if (Number.isNaN(ids.firstTime)) throw new Error(`${name} is not a Whisper model`);

  return async (work, signal) => {
    if (work.type !== "transcribe") throw new Error(`${name} can only transcribe`);
    const decoding = new Decoding(ids, work.language);
    const restrict = ([tokens = []]: bigint[][], logits: Tensor): Tensor => {
      signal.throwIfAborted();
      decoding.restrict(tokens.map(Number), logits.data as Float32Array);
      return logits;
    };
    const seconds = work.samples.length / Object(processor.feature_extractor?.config).sampling_rate;
    const output = await model.generate({
      inputs: (await processor(work.samples)).input_features,
      decoder_input_ids: [ids.start],
      logits_processor: Object([restrict]),
      max_new_tokens: Math.min(TOKENS.most, Math.round(TOKENS.least + TOKENS.aSecond * seconds)),
      // With brackets allowed, music is called "[Music]". Without them it is given words.
      suppress_tokens: null,
      begin_suppress_tokens: null,
      forced_decoder_ids: null,
      return_timestamps: false,
    } as Record<string, unknown>);
    const written = Array.from((output as Tensor).data as BigInt64Array, Number).slice(decoding.promptLength);

    const segments: Heard["segments"] = [];
    const timeAt = (index: number): number => ((written[index] ?? 0) - ids.firstTime) * SECONDS_A_STEP;
    for (let opened = 0, index = 1; index <= written.length; index++) {
      if ((written[index] ?? ids.end) < ids.end) continue;
      if (index > opened + 1) {
        const sure = decoding.logProbabilities.slice(opened + 1, index);
        segments.push({
          text: tokenizer.decode(written.slice(opened + 1, index)),
          from: timeAt(opened),
          to: timeAt(index) < 0 ? undefined : timeAt(index),
          logProbability: sure.reduce((sum, each) => sum + each, 0) / sure.length,
        });
      }
      opened = index;
    }
    const { language, noSpeech, hasLooped } = decoding;
    return { heard: { segments, language, noSpeech, hasEnded: !hasLooped && written.at(-1) === ids.end } };
  };
}
