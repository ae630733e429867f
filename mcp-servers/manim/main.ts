import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { logError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { manimAvailability } from "./availability";
import { manimServer } from "./server";

/** Serves even while Manim is off, so that a call can say why, and work once that is put right. */
export async function serve(): Promise<void> {
  settings(); // a mistake in these ends the command with its own message
  // Comes first because the tool's description depends on whether LaTeX works.
  const { problem } = await manimAvailability();
  if (problem) console.error(problem);
  serveStdio(() => manimServer(), { onerror: (error) => logError("serving Manim", error) });
}
