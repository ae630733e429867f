import { FootnoteError, messageOf, systemCodeOf } from "@/lib/errors";
import { clip, oneLine, storable } from "@/lib/text";
import type { Launch, ServerConfig } from "./config";

export function redact(text: string, secrets: string[]): string {
  return secrets
    .filter(({ length }) => length >= 6)
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "…"), text);
}

function httpStatusOf(error: unknown): number {
  if (!(error instanceof Error)) return 0;
  if (error.name === "UnauthorizedError") return 401;
  return "status" in error && typeof error.status === "number" ? error.status : httpStatusOf(error.cause);
}

export const timedOut = (error: unknown): boolean =>
  systemCodeOf(error) === "REQUEST_TIMEOUT" || (error instanceof Error && error.name === "TimeoutError");

/** The line of a program's last output that most likely says why it ended. */
function lastWords(output: string): string {
  const lines = output.split("\n").filter((line) => /\w/.test(line) && !/^\s+at |^Node\.js v/.test(line));
  return lines.findLast((line) => /error\b/i.test(line)) ?? lines.at(-1) ?? "";
}

/** Why a server could not be connected to. `output` is the end of its standard error. */
export function whyNotConnected(launch: Launch, secrets: string[], error: unknown, output: string): string {
  if (timedOut(error)) return "It did not answer in time.";
  if (launch.type === "stdio") {
    if (/\b(ENOENT|EACCES)\b/.test(messageOf(error)))
      return "Its command or its folder was not found, or cannot be run. Install it, or give its full path.";
    const words = redact(lastWords(output) || messageOf(error), secrets);
    return `It stopped as it started (${clip(oneLine(storable(words)), 200).replace(/\.$/, "")}).`;
  }
  const status = httpStatusOf(error);
  if (status === 401 || status === 403)
    return "It refused the request. Give it a key in its headers: signing in through a browser is not supported.";
  return status
    ? `It answered with HTTP ${status}. Check its address.`
    : "No MCP server answered at its address. Check that it is running.";
}

/** A `FootnoteError` for a call that the server turned down, and a plain one where its outcome is unknown. */
export function failureOfCall({ name, secrets }: ServerConfig, error: unknown): Error {
  const status = httpStatusOf(error);
  const words = status ? `HTTP ${status}` : redact(messageOf(error), secrets);
  // The SDK reports a result that breaks its own schema with the same code as a refusal, but that tool has run.
  const answered = /^-?\d+$/.test(systemCodeOf(error)) && !/structured content/i.test(words);
  return (status ? status < 500 : answered)
    ? new FootnoteError("provider_failed", `The ${name} server refused the call (${words}).`)
    : new Error(words);
}
