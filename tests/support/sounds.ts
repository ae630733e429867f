import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const RATE = 16_000;

/** With TEST_SPEECH_MODELS, as in CI, a missing ffmpeg fails and does not skip. */
export const hasFfmpeg = Boolean(process.env.TEST_SPEECH_MODELS) || !spawnSync("ffmpeg", ["-version"]).error;

/** One channel of 16-bit samples. */
export const pcmOf = (samples) => Buffer.from(Int16Array.from(samples, (sample) => sample * 32_767).buffer);

/** `data` as it is, under a header. */
export function wavOf(data, { rate = RATE, bits = 16, channels = 1, codec = 1 } = {}) {
  const header = Buffer.from(`RIFF....WAVEfmt ${"\0".repeat(20)}data....`, "latin1");
  const frame = (channels * bits) / 8;
  for (const [at, value] of [
    [4, 36 + data.length],
    [16, 16],
    [24, rate],
    [28, rate * frame],
    [40, data.length],
  ])
    header.writeUInt32LE(value, at);
  for (const [at, value] of [
    [20, codec],
    [22, channels],
    [32, frame],
    [34, bits],
  ])
    header.writeUInt16LE(value, at);
  return Buffer.concat([header, data]);
}

/** Silence, with a tone during each `[from, to]`, in seconds. */
export function tones(seconds, stretches) {
  const samples = new Float32Array(seconds * RATE);
  for (const [from, to] of stretches)
    for (let at = Math.round(from * RATE); at < Math.min(samples.length, to * RATE); at++)
      samples[at] = 0.5 * Math.sin((2 * Math.PI * 440 * at) / RATE);
  return samples;
}

/** A file, converted by ffmpeg to the type that `name` says. */
export function converted(bytes, name, options = "") {
  const folder = mkdtempSync(join(tmpdir(), "fn-sound-"));
  try {
    writeFileSync(join(folder, "in"), bytes);
    execFileSync("ffmpeg", ["-v", "error", "-i", "in", ...options.split(" ").filter(Boolean), name], { cwd: folder });
    return readFileSync(join(folder, name));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Real speech and music, from Debian's asterisk-core-sounds-{en,fr}-wav and asterisk-moh-opsound-wav. At most a minute, as `pcmOf` gives. */
const asterisk = (path) =>
  converted(readFileSync(`/usr/share/asterisk/${path}.wav`), "out.raw", "-t 60 -ar 16000 -f s16le");
export const english = (prompt) => asterisk(`sounds/en_US_f_Allison/${prompt}`);
export const french = (prompt) => asterisk(`sounds/fr_CA_f_June/${prompt}`);
export const music = (seconds) => asterisk("moh/macroform-cold_day").subarray(0, seconds * RATE * 2);
export const silence = (seconds) => Buffer.alloc(seconds * RATE * 2);
