import { release } from "node:os";
import { z } from "zod";
import { variable } from "@/lib/settings";
import { DRIVER } from "./driver";
import { describeCrash, describeError, describeLimit } from "./failures";
import type { Python } from "./find-python";
import type { Limits } from "./limits";
import { type Ending, run } from "./run";
import type { Sandbox } from "./sandbox";

export interface Renderer {
  python: Python;
  /** Absent only under MANIM_WITHOUT_SANDBOX. */
  sandbox?: Sandbox;
  /** The PATH on which a scene finds LaTeX. */
  path: string;
}

export interface Job {
  code: string;
  scene?: string | null;
}

/** `name` is safe as a file's name. `installInDoubt` marks an error that may be no fault of the scene's. */
export type Rendered =
  { name: string; mimeType: "video/mp4" | "image/png"; bytes: Buffer } | { error: string; installInDoubt?: boolean };

const reportSchema = z.union([
  z.object({ scene: z.string() }),
  z.object({
    error: z.string(),
    lines: z
      .array(z.tuple([z.int(), z.string()]))
      .max(3)
      .default([]),
  }),
]);

/** Code in a Markdown fence loses the fence and what follows, and keeps its line numbers. */
function unfenced(code: string): string {
  const opened = code.replace(/^(\s*)```.*/, "$1");
  return opened === code ? code : opened.replace(/```[ \t]*$[\s\S]*/m, "");
}

function rlimitsFor(limits: Limits, sandboxed: boolean): Record<string, number> {
  // Before Linux 5.14, and outside a user namespace, the person's other processes would count against the scene.
  const countedApart = sandboxed && release().localeCompare("5.14", "en", { numeric: true }) >= 0;
  return {
    RLIMIT_DATA: limits.memoryBytes,
    RLIMIT_FSIZE: limits.folderBytes,
    RLIMIT_NOFILE: 256,
    RLIMIT_CORE: 0,
    ...(countedApart && { RLIMIT_NPROC: limits.tasks }),
  };
}

function mimeTypeOf(bytes: Buffer): "video/mp4" | "image/png" | undefined {
  const head = bytes.toString("latin1", 0, 16);
  if (head === "\x89PNG\r\n\x1a\n\0\0\0\rIHDR") return "image/png";
  return /^.{4}ftyp(iso|mp4|avc)/s.test(head) && bytes.includes("moov") ? "video/mp4" : undefined;
}

function reportIn(line: Buffer): z.output<typeof reportSchema> | undefined {
  try {
    return reportSchema.parse(JSON.parse(line.toString()));
  } catch {
    return undefined;
  }
}

function interpret(ending: Ending, python: Python, limits: Limits): Rendered {
  if (ending.passed) return { error: describeLimit(ending.passed, limits) };
  const split = ending.stdout.indexOf("\n") + 1;
  const report = reportIn(ending.stdout.subarray(0, split));
  if (!report || ending.status !== 0) return { error: describeCrash(ending, python), installInDoubt: true };
  if ("error" in report) {
    return {
      error: describeError(report, python, limits),
      installInDoubt: report.error.endsWith("No module named 'manim'"),
    };
  }

  const bytes = ending.stdout.subarray(split);
  if (bytes.length > limits.resultBytes) return { error: describeLimit("resultBytes", limits) };
  const mimeType = mimeTypeOf(bytes);
  if (!mimeType) return { error: "The scene's result is neither an MP4 video nor a PNG picture." };
  return { name: report.scene.replace(/\W/g, "").slice(0, 60) || "Scene", mimeType, bytes };
}

/** Whatever goes wrong in a scene is a result, written for the model. The signal stands for the time limit. */
export async function render(renderer: Renderer, job: Job, limits: Limits, signal: AbortSignal): Promise<Rendered> {
  const { python, sandbox } = renderer;
  const sandboxed = sandbox !== undefined;
  const input = JSON.stringify({
    code: unfenced(
      job.code
        .toWellFormed()
        .replace(/^\uFEFF/, "")
        .replace(/\r\n?/g, "\n"),
    ),
    scene: job.scene?.trim() ?? null,
    sandboxed,
    rlimits: rlimitsFor(limits, sandboxed),
  });
  const variables = {
    PATH: renderer.path,
    LANG: "C.UTF-8",
    PYTHONUTF8: "1",
    PYTHONUSERBASE: python.userBase ?? undefined,
    // OpenBLAS otherwise takes a thread and a large buffer for each core.
    OPENBLAS_NUM_THREADS: "1",
    OMP_NUM_THREADS: "1",
    SYSTEMROOT: process.platform === "win32" ? variable("SYSTEMROOT") : undefined,
  };
  const command = { program: python.executable, args: ["-c", DRIVER], variables, input, limits, signal };
  return interpret(await run(command, sandbox), python, limits);
}
