import { expect, it, vi } from "vitest";
import { transcribe } from "@/lib/models/speech/transcribe";
import { RATE, tones } from "../support/sounds";

const heard = (segments, more = {}) => ({
  segments: segments.map((segment) => ({ from: 0, logProbability: -0.1, ...segment })),
  language: "de",
  noSpeech: 0.01,
  hasEnded: true,
  ...more,
});

/** As a model would, if each tone were a sentence that says how many tenths of a second it lasts. */
function hearTones(samples) {
  const found = [];
  samples.forEach((sample, index) => {
    if (sample < 0.4) return;
    if (index / RATE - found.at(-1)?.to < 0.1) found.at(-1).to = index / RATE;
    else found.push({ from: index / RATE, to: index / RATE });
  });
  return found.map((tone) => ({ ...tone, text: ` ${Math.round((tone.to - tone.from) * 10)}.` }));
}

const STRETCHES = Array.from({ length: 16 }, (_, index) => [5 + index * 4.5, 7 + index * 4.6]);
const SOUND = tones(80, STRETCHES);
const SAID = STRETCHES.map(([from, to], index) => ({
  text: `${20 + index}.`,
  from: expect.closeTo(from, 1),
  to: expect.closeTo(to, 1),
}));

it.each([
  ["hears all", (samples) => heard(hearTones(samples))],
  ["stops early", (samples) => heard(hearTones(samples).slice(0, 2))],
  [
    "loops in long windows",
    (samples) => heard(samples.length > 15 * RATE ? [{ text: " and so".repeat(40) }] : hearTones(samples)),
  ],
])("gives every sentence once, whole and at its time, from a model that %s", async (_, model) => {
  const listen = vi.fn(async (samples) => model(samples));
  expect(await transcribe(SOUND, listen)).toEqual({ utterances: SAID, language: "de" });
  expect(Math.max(...listen.mock.calls.map(([samples]) => samples.length))).toBeLessThanOrEqual(30 * RATE);
  expect([listen.mock.calls[0][1], listen.mock.lastCall[1]]).toEqual([undefined, "de"]);
});

it("never gives silence to the model, though it has an offset", async () => {
  const listen = vi.fn();
  expect((await transcribe(new Float32Array(70 * RATE).fill(0.1), listen)).utterances).toEqual([]);
  expect(listen).not.toHaveBeenCalled();
});

it.each([
  ["a label", heard([{ text: " [Music]" }, { text: " (upbeat music)" }, { text: " ♪ la la ♪" }])],
  ["a guess", heard([{ text: " Thanks for watching!", logProbability: -0.8 }], { noSpeech: 0.85 })],
  ["a loop", heard([{ text: " la".repeat(99) }])],
  ["text that did not end", heard([{ text: " Well" }], { hasEnded: false })],
])("keeps nothing of %s", async (_, reply) => {
  expect(await transcribe(tones(20, [[0, 20]]), async () => reply, "en")).toEqual({ utterances: [], language: "en" });
});

it("joins a sentence that the model broke", async () => {
  const reply = heard([
    { text: " The fee is", to: 2 },
    { text: " not due. [Laughter]", from: 2, to: 4 },
    { text: " Good.", from: 4, to: 5 },
  ]);
  expect((await transcribe(tones(5, [[0, 5]]), async () => reply)).utterances).toEqual([
    { text: "The fee is not due.", from: 0, to: 4 },
    { text: "Good.", from: 4, to: 5 },
  ]);
});
