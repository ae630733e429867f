import pino from "pino";
import { logSink } from "@/lib/log";
import { settings } from "@/lib/settings";
import { currentCause } from "./context";
import { describeError } from "./describe-error";

const MOST_UNWRITTEN_BYTES = 4 * 2 ** 20;

/**
 * Makes this process log JSON lines to standard error. A log that cannot be written is dropped. `buffered` is for the
 * processes that log each request or job, which must not wait for a slow reader.
 */
export function startLogging(program: string, { buffered = false } = {}): void {
  const output = pino.destination({ fd: 2, sync: !buffered, maxLength: MOST_UNWRITTEN_BYTES });
  output.on("error", () => {});
  const logger = pino(
    {
      level: settings().FOOTNOTE_LOG_LEVEL ?? (process.stderr.isTTY ? "warn" : "info"),
      base: { process: program, pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    output,
  );
  logSink().write = (level, message, { error, ...fields }) => {
    const { requestId, traceparent } = currentCause();
    const described = error === undefined ? undefined : describeError(error);
    logger[level]({ requestId, traceId: traceparent?.split("-")[1], ...fields, error: described }, message);
  };
}
