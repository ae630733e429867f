import * as fc from "fast-check";
import { expect, it } from "vitest";
import { Framer, message } from "@/lib/db/embedded/wire";

it("recovers the same messages however the bytes are split", async () => {
  const messages = fc.array(fc.tuple(fc.constantFrom("P", "B", "S", "Q"), fc.uint8Array({ maxLength: 300 })));
  const recovers = (parts, step) => {
    const sent = parts.map(([type, body]) => message(type, Buffer.from(body)));
    const bytes = Buffer.concat(sent);
    const framer = new Framer();
    const received = [];
    for (let at = 0; at < bytes.length; at += step) received.push(...framer.push(bytes.subarray(at, at + step)));
    expect(received).toEqual(sent);
  };
  await fc.assert(fc.property(messages, fc.integer({ min: 1, max: 64 }), recovers), { seed: 3 });
});

it("refuses a length that no message has", () => {
  expect(() => new Framer().push(Buffer.from("GET / HTTP/1.1\r\n"))).toThrow(/Impossible/);
});

it("makes of any bytes only whole frames, in order, or refuses them", async () => {
  const byte = fc.oneof(fc.constantFrom(0, 0, 0, 4, 5, 8, 81), fc.nat(255));
  const frames = (chunks) => {
    const framer = new Framer();
    const received = [];
    try {
      for (const chunk of chunks) received.push(...framer.push(Buffer.from(chunk)));
    } catch (error) {
      expect(error.message).toMatch(/^Impossible/);
    }
    for (const frame of received) expect(frame.length).toBe(frame[0] ? frame.readInt32BE(1) + 1 : frame.readInt32BE(0));
    const joined = [...Buffer.concat(received)];
    expect(chunks.flat().slice(0, joined.length)).toEqual(joined);
  };
  await fc.assert(fc.property(fc.array(fc.array(byte)), frames), { seed: 5, numRuns: 5_000 });
});
