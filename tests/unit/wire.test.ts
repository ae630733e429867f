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
