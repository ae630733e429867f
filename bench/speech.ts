import { execFileSync } from "node:child_process";
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { distance } from "fastest-levenshtein";
import { readSound } from "@/lib/documents/readers/sound/sound";
import { whisperModel } from "@/lib/models/local/default-models";
import { type Engine, loadEngine } from "@/lib/models/local/engines";
import { SPEECH_RATE } from "@/lib/models/speech/pauses";
import { type Listen, transcribe, type Utterance } from "@/lib/models/speech/transcribe";
import { settings } from "@/lib/settings";

/** Word error rate, times and cost of transcription, on the recorded prompts and the music of Debian's Asterisk packages. It needs ffmpeg. */

const VOICES = { en: "en_US_f_Allison", es: "es_MX_f_Allison", fr: "fr_CA_f_June", ru: "ru_RU_f_IvrvoiceRU" };
const CONTAINERS = {
  "talk.wav": "",
  "talk.mp3": "-ar 44100 -ac 2 -b:a 128k",
  "talk.m4a": "-ar 44100 -ac 2 -b:a 96k",
  "talk.ogg": "-ar 44100 -ac 2 -c:a libvorbis",
  "talk.opus": "-b:a 24k",
};
const PROMPTS = 20;
const RAW = `-f s16le -ar ${SPEECH_RATE} -ac 1`;
const BYTES_A_SECOND = SPEECH_RATE * 2;

interface Talk {
  sound: Buffer;
  said: { text: string; from: number }[];
}

const ffmpeg = (args: string[], input?: Buffer): Buffer =>
  execFileSync("ffmpeg", ["-v", "error", "-y", ...args], { input, maxBuffer: 2 ** 30 });
const decode = (path: string): Buffer => ffmpeg(["-i", path, ...RAW.split(" "), "-"]);
const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replaceAll("ё", "е")
    .replace(/['’]/g, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** Prompts that are whole sentences and have no figures, evenly taken from the list, with pauses of 0.2 to 1.1 seconds. */
function talkIn(root: string, language: keyof typeof VOICES): Talk {
  const list = join(root, `usr/share/doc/asterisk-core-sounds-${language}/core-sounds-${language}.txt.gz`);
  const prompts = [...String(gunzipSync(readFileSync(list))).matchAll(/^([\w/-]+): ([^\d[(<*#\n]+)$/gm)]
    .map(([, name, text = ""]) => ({
      path: join(root, `usr/share/asterisk/sounds/${VOICES[language]}/${name}.wav`),
      text,
    }))
    .filter(({ path, text }) => existsSync(path) && wordsOf(text).length >= 10 && wordsOf(text).length <= 45);
  const talk: Talk = { sound: Buffer.alloc(0), said: [] };
  const step = Math.floor(prompts.length / PROMPTS);
  for (const [index, { path, text }] of prompts
    .filter((_, at) => at % step === 0)
    .slice(0, PROMPTS)
    .entries()) {
    const pause = Buffer.alloc((BYTES_A_SECOND / 10) * (2 + ((index * 7) % 10)));
    talk.said.push({ text, from: (talk.sound.length + pause.length) / BYTES_A_SECOND });
    talk.sound = Buffer.concat([talk.sound, pause, decode(path)]);
  }
  return talk;
}

function wordErrors(said: string[], heard: string[]): number {
  const vocabulary = [...new Set([...said, ...heard])];
  const spelled = (words: string[]): string => String.fromCharCode(...words.map((word) => vocabulary.indexOf(word)));
  return distance(spelled(said), spelled(heard));
}

async function hear(engine: Engine, bytes: Buffer): Promise<{ utterances: Utterance[]; language?: string }> {
  const listen: Listen = async (samples, language) =>
    Object((await engine({ type: "transcribe", samples, language }, new AbortController().signal)).heard);
  const file = await readSound(bytes, { name: "" });
  const all: Utterance[] = [];
  let language: string | undefined;
  for (let part = 1; part <= file.parts; part++) {
    const { from = 0, samples = new Float32Array() } = (await file.listen?.(part)) ?? {};
    const heard = await transcribe(samples, listen, language);
    language = heard.language;
    all.push(...heard.utterances.map((each) => ({ ...each, from: from + each.from })));
  }
  return { utterances: all, language };
}

async function score(engine: Engine, { sound, said }: Talk, name: keyof typeof CONTAINERS): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "footnote-speech-"));
  ffmpeg([...`${RAW} -i - ${CONTAINERS[name]}`.trim().split(" "), join(folder, name)], sound);
  const bytes = readFileSync(join(folder, name));
  rmSync(folder, { recursive: true });

  const before = process.cpuUsage();
  const { utterances, language } = await hear(engine, bytes);
  const { user, system } = process.cpuUsage(before);
  const minutes = sound.length / BYTES_A_SECOND / 60;
  const cost = `${minutes.toFixed(1)} min, ${((user + system) / 1e6 / minutes).toFixed(1)} CPU s a minute`;
  const [wanted = [], got = []] = [said, utterances].map((lines) => lines.flatMap(({ text }) => wordsOf(text)));
  if (!wanted.length) return `${got.length} words invented, ${cost}`;
  const opening = (text: string): string => wordsOf(text).slice(0, 3).join();
  // A prompt that does not begin a line counts with the start of the line that holds it.
  const offsets = said
    .map(({ text, from }) => {
      const holders = utterances.filter((line) => wordsOf(line.text).join().includes(opening(text)));
      return Math.min(...holders.map((line) => Math.abs(line.from - from)));
    })
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const rate = ((100 * wordErrors(wanted, got)) / wanted.length).toFixed(1);
  const times = `median ${offsets[offsets.length >> 1]?.toFixed(2)} s, ${offsets.filter((each) => each <= 1).length} of ${offsets.length} within 1 s`;
  return `heard as ${language}, ${rate}% of ${wanted.length} words wrong; starts: ${times}; ${cost}`;
}

export async function evaluateSpeech(root: string, { only }: { only?: string }): Promise<void> {
  const engine = await loadEngine("transcribe", whisperModel(settings().TRANSCRIPTION_MODEL).name, () => {});
  const report = async (title: string, talk: () => Talk, name: keyof typeof CONTAINERS = "talk.wav"): Promise<void> => {
    if (!only || new RegExp(only).test(`${title} ${name}`))
      console.log(`${title} ${name}: ${await score(engine, talk(), name)}`);
  };
  for (const name of Object.keys(CONTAINERS) as (keyof typeof CONTAINERS)[])
    await report("en", () => talkIn(root, "en"), name);
  for (const language of ["es", "fr", "ru"] as const) await report(language, () => talkIn(root, language));
  const tunes = globSync(join(root, "usr/share/asterisk/moh/*.wav")).sort();
  await report("music", () => ({
    sound: Buffer.concat(tunes.map((path) => decode(path).subarray(0, 60 * BYTES_A_SECOND))),
    said: [],
  }));
  console.log(`Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
}
