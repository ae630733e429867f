import { type Command, InvalidArgumentError } from "commander";
import { isFootnoteError, messageOf } from "@/lib/errors";
import { Api, type GlobalOptions } from "./api";
import { stopOwnServer } from "./local-server";
import { CommandError, EXIT, note, print, printRows, safeJson } from "./terminal";

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(text);
}

/** Runs a command's work, reports its failure, stops the server that it started, and exits. */
export async function finishing({ json }: GlobalOptions, work: () => Promise<unknown>): Promise<never> {
  process.stdout.on("error", () => process.exit()); // as when `head` has read enough
  // While an answer is being written there is a second listener, which stops that.
  process.prependListener("SIGINT", () => process.listenerCount("SIGINT") === 1 && process.exit(EXIT.interrupted));
  try {
    await work();
  } catch (error) {
    const code = error instanceof CommandError || isFootnoteError(error) ? error.code : "failed";
    process.exitCode =
      error instanceof CommandError ? error.exitCode : isFootnoteError(error) ? EXIT.usage : EXIT.failed;
    if (json) print(safeJson({ error: { code, message: messageOf(error) } }));
    else note(messageOf(error), "red");
  }
  await stopOwnServer();
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write("", resolve))),
  );
  return process.exit();
}

/** An action that talks to a server. It gets the command's arguments, and then its options. */
export function withApi<Given extends unknown[]>(work: (api: Api, ...given: Given) => Promise<unknown>) {
  return function (this: Command, ...given: Given): Promise<void> {
    const options = this.optsWithGlobals<GlobalOptions>();
    return finishing(options, () => work(new Api(options), ...given));
  };
}

/** Prints a reply as it came with --json, and otherwise as rows. */
export function show<Reply>(api: Api, reply: Reply, rows: (reply: Reply) => string[][]): void {
  if (api.options.json) print(safeJson(reply));
  else printRows(rows(reply));
}
