import { APICallError, JSONParseError } from "@ai-sdk/provider";
import { expect, it } from "vitest";
import { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { describeError } from "@/lib/telemetry/describe-error";

const SAID = "Zanzibar";
function thrown(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}
const refusal = new APICallError({
  message: `No ${SAID}`,
  url: "http://127.0.0.1",
  requestBodyValues: { SAID },
  statusCode: 400,
});

it.each([
  [thrown(() => JSON.parse(`${SAID} is not JSON`)), { type: "SyntaxError" }],
  [thrown(() => undefined[SAID]), { message: "Cannot read properties of undefined (reading …" }],
  [thrown(() => z.strictObject({}).parse({ [SAID]: 1 })), { type: "ZodError" }],
  [new JSONParseError({ text: SAID, cause: SAID }), { type: "AI_JSONParseError" }],
  [
    new FootnoteError("provider_failed", `Groq failed (${SAID})`, { cause: refusal }),
    { code: "provider_failed", cause: { status: 400 } },
  ],
  [Object.assign(new Error(`invalid input for type uuid: "x\n    at ${SAID}"`), { code: "22P02" }), { code: "22P02" }],
  [
    new TypeError(`Failed to parse URL from http://me:${SAID}@host/?q=${SAID}`),
    { message: "Failed to parse URL from http://…" },
  ],
  [{ message: SAID }, { type: "object" }],
  [
    new Error("connect ECONNREFUSED 127.0.0.1:1"),
    { message: "connect ECONNREFUSED 127.0.0.1:1", at: expect.any(Array) },
  ],
])("logs what went wrong and not what was said: %#", (error, kept) => {
  expect(describeError(error)).toMatchObject(kept);
  expect(JSON.stringify(describeError(error))).not.toContain(SAID);
});
