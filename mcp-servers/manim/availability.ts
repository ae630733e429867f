import { realpath } from "node:fs/promises";
import { delimiter, dirname } from "node:path";
import { FootnoteError, isFootnoteError, messageOf } from "@/lib/errors";
import { settings, variable } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { clip, oneLine } from "@/lib/text";
import { findProgram } from "./find-program";
import { findPython, type Python } from "./find-python";
import { RENDER_LIMITS } from "./limits";
import { type Renderer, render } from "./render";
import { run } from "./run";
import { findBubblewrap, type Sandbox } from "./sandbox";
import { pathsOf, privateFolders, SYSTEM_PATHS, viewOf } from "./view";

export interface ManimAvailability {
  /** Why Manim is off and how to put that right, for the person. Commands are in backticks. */
  problem?: string;
  /** False while there is a problem, and under MANIM_WITHOUT_SANDBOX. */
  sandboxed: boolean;
}

const TRIAL_LIMITS = { ...RENDER_LIMITS, seconds: 60 };
const trialSignal = (): AbortSignal => AbortSignal.timeout(TRIAL_LIMITS.seconds * 1000);

/** The sandbox, or the reason why none is to be had here. */
async function sandboxFor(python: Python): Promise<Sandbox | string> {
  if (process.platform !== "linux") return "Scenes run in a sandbox, which needs Linux (on Windows, WSL 2 will do).";
  const found = await findBubblewrap();
  if (!found) return "Scenes run in a sandbox, which needs bubblewrap: install it with `sudo apt install bubblewrap`.";

  // Tried without Python, so that a fault in its install cannot pass for the lack of a sandbox.
  const { status, printed, passed } = await run(
    { program: "/bin/true", args: [], variables: {}, input: "", limits: TRIAL_LIMITS, signal: trialSignal() },
    { ...found, view: await viewOf(SYSTEM_PATHS, []) },
  );
  if (passed) throw new Error("bubblewrap did not answer");
  if (status !== 0) {
    return `This system does not let bubblewrap make a sandbox (${clip(oneLine(printed), 160)}). On Ubuntu, load the AppArmor profile \`bwrap-userns-restrict\` from the package \`apparmor-profiles\`; in a container, allow user namespaces.`;
  }
  return { ...found, view: await viewOf([...SYSTEM_PATHS, ...pathsOf(python)], privateFolders()) };
}

function trial(renderer: Renderer, mobject: string): ReturnType<typeof render> {
  const code = `from manim import *\nclass Trial(Scene):\n    def construct(self): self.add(${mobject})`;
  return render(renderer, { code }, TRIAL_LIMITS, trialSignal());
}

/** Throws the problem. A renderer is handed out only once it has drawn something. */
async function prepare(): Promise<Renderer & { latex: boolean }> {
  const python = await findPython();
  const sandbox = await sandboxFor(python);
  if (typeof sandbox === "string" && !settings().MANIM_WITHOUT_SANDBOX) {
    throw new FootnoteError(
      "unavailable",
      `${sandbox} To do without one, set \`MANIM_WITHOUT_SANDBOX=scenes-can-read-my-files-and-use-the-network\`.`,
    );
  }
  const latex = await findProgram("latex");
  // TeX Live's own installer keeps its programs under /usr/local/texlive, where a link to `latex` leads.
  const texFolders = latex ? [dirname(latex), dirname(await realpath(latex))] : [];
  const path = [dirname(python.executable), ...texFolders, "/usr/bin", "/bin"].join(delimiter);
  const renderer = { python, path, sandbox: typeof sandbox === "string" ? undefined : sandbox };

  if (latex && "bytes" in (await trial(renderer, 'Text("a"), MathTex("a")'))) return { ...renderer, latex: true };
  const drawn = await trial(renderer, 'Text("a")');
  if ("bytes" in drawn) return { ...renderer, latex: false };
  throw new FootnoteError(
    "unavailable",
    `Manim is installed, but a trial scene failed${renderer.sandbox ? " in the sandbox" : ""} (${drawn.error.split("\n")[0]}). Install it afresh with \`micromamba create -p ~/manim -c conda-forge manim\`, and set \`MANIM_EXECUTABLE=~/manim/bin/manim\`.`,
  );
}

interface Check {
  /** The settings that it holds for. */
  key?: string;
  renderer?: Promise<Renderer>;
  latex?: boolean;
}

const lastCheck = (): Check => singleton<Check>("manim check", () => ({}));

/** Success is remembered. A problem is not, so that an install is noticed. */
function checked(): Promise<Renderer> {
  const { MANIM_EXECUTABLE, PYTHON_EXECUTABLE, MANIM_WITHOUT_SANDBOX } = settings();
  const key = JSON.stringify([MANIM_EXECUTABLE, PYTHON_EXECUTABLE, MANIM_WITHOUT_SANDBOX, variable("PATH")]);
  const check = lastCheck();
  if (check.key === key && check.renderer) return check.renderer;
  const renderer = prepare();
  Object.assign(check, { key, renderer, latex: false });
  renderer.then(
    ({ latex }) => check.renderer === renderer && Object.assign(check, { latex }),
    () => check.renderer === renderer && checkAgain(),
  );
  return renderer;
}

/** Makes the next use look for Manim and the sandbox afresh. */
export function checkAgain(): void {
  lastCheck().renderer = undefined;
}

/** Whether the last check drew a formula. False until one has finished. */
export function latexWorks(): boolean {
  return lastCheck().latex ?? false;
}

/** Never throws. */
export async function findRenderer(): Promise<Renderer | { problem: string }> {
  try {
    return await checked();
  } catch (error) {
    return {
      problem: isFootnoteError(error)
        ? error.message
        : `Manim could not be checked (${clip(oneLine(messageOf(error)), 200)}). See that \`manim --version\` and \`bwrap --version\` work.`,
    };
  }
}

/** Never throws. The first success takes a few seconds, as it draws a scene in the sandbox. */
export async function manimAvailability(): Promise<ManimAvailability> {
  const found = await findRenderer();
  return "problem" in found ? { problem: found.problem, sandboxed: false } : { sandboxed: found.sandbox !== undefined };
}
