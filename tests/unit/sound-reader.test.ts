import { describe, expect, it } from "vitest";
import { readSound } from "@/lib/documents/readers/sound/sound";
import { converted, hasFfmpeg, pcmOf, RATE, tones, wavOf } from "../support/sounds";

const open = (bytes) => readSound(bytes, { name: "talk" });

/** When each tone begins and ends in the whole recording, by its parts. */
async function tonesIn(bytes) {
  const file = await open(bytes);
  const found = [];
  for (let part = 1; part <= file.parts; part++) {
    const { from, samples } = await file.listen(part);
    const own = [];
    samples.forEach((sample, index) => {
      if (Math.abs(sample) < 0.15) return;
      const at = from + index / RATE;
      if (at - own.at(-1)?.[1] < 0.1) own.at(-1)[1] = at;
      else own.push([at, at]);
    });
    found.push(...own);
  }
  return found;
}
const near = (stretches) => stretches.map((ends) => ends.map((end) => expect.closeTo(end, 1)));

/** One lies across the full minute. */
const WORDS = [
  [1, 2],
  [53, 57.5],
  [58, 63],
  [63.5, 68],
  [72, 74],
];
const TALK = wavOf(pcmOf(tones(75, WORDS)));

it("ends a part at a pause, so that no word is split or lost", async () => {
  expect((await open(TALK)).parts).toBe(2);
  expect(await tonesIn(TALK)).toEqual(near(WORDS));
});

it.each([
  ["8 bits", { bits: 8 }, (data, sample, at) => data.writeUInt8(128 + sample * 127, at)],
  ["24 bits", { bits: 24 }, (data, sample, at) => data.writeIntLE(Math.round(sample * 2 ** 23), at, 3)],
  ["32 bits", { bits: 32 }, (data, sample, at) => data.writeInt32LE(sample * 2 ** 31, at)],
  ["floats", { bits: 32, codec: 3 }, (data, sample, at) => data.writeFloatLE(sample, at)],
  [
    "sound on the right only",
    { bits: 16, channels: 2 },
    (data, sample, at) => data.writeInt16LE(sample * 2 ** 15, at + 2),
  ],
])("reads a WAV with %s, at another rate", async (_, format, write) => {
  const samples = tones(3, [[1, 2]]);
  const frame = (format.bits / 8) * (format.channels ?? 1);
  const data = Buffer.alloc(samples.length * frame);
  for (const [index, sample] of samples.entries()) write(data, sample, index * frame);
  expect(await tonesIn(wavOf(data, { ...format, rate: RATE / 2 }))).toEqual(near([[2, 4]]));
});

it("reads what there is of a file that was cut off", async () => {
  expect(await tonesIn(TALK.subarray(0, 30 * RATE * 2))).toEqual(near([[1, 2]]));
});

it.each([
  ["is empty", () => wavOf(Buffer.alloc(0)), /no sound in it/],
  ["is compressed with ADPCM", () => wavOf(Buffer.alloc(999), { codec: 17 }), /codec cannot be read/],
  ["has an absurd rate", () => wavOf(Buffer.alloc(999), { rate: 1 }), /1 samples a second/],
  [
    "is too long",
    () => wavOf(Buffer.alloc(4_000 * 21_700), { rate: 4_000, bits: 8 }),
    /lasts 6:01:40, and the limit is 6 hours/,
  ],
])("names the cause when a recording %s", async (_, make, message) => {
  await expect(open(make())).rejects.toThrow(message);
});

describe.skipIf(!hasFfmpeg)("a compressed recording", () => {
  it.each([
    ["talk.mp3", "-ar 22050 -ac 2 -q:a 7"],
    ["talk.m4a", "-ar 22050 -ac 2"],
    ["talk.ogg", "-ar 22050 -ac 2 -c:a libvorbis"],
    ["talk.opus", "-compression_level 0"],
  ])("keeps every word at its time: %s", async (name, options) => {
    expect(await tonesIn(converted(TALK, name, options))).toEqual(near(WORDS));
  });

  it("loses only the part in which it is damaged", async () => {
    const bytes = converted(wavOf(pcmOf(tones(75, [[0, 75]]))), "talk.m4a");
    const file = await open(bytes.fill(0x55, 20_000, 24_000));
    await expect(file.listen(1)).rejects.toThrow();
    expect((await file.listen(2)).samples.some((sample) => sample > 0.4)).toBe(true);
  });

  it("names the cause when its codec is another", async () => {
    const lossless = converted(wavOf(pcmOf(tones(1, [[0, 1]]))), "talk.m4a", "-c:a alac");
    await expect(open(lossless)).rejects.toThrow(/codec cannot be read/);
  });
});
