import { singleton } from "@/lib/singleton";
import { RENDERS_AT_ONCE } from "./limits";

/** Runs work in order of arrival, a few at once in the whole process. Gives undefined if the signal comes first. */
export async function inTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result | undefined> {
  if (signal.aborted) return undefined;
  const turns = singleton("manim turns", () => ({ running: 0, waiting: new Set<() => void>() }));
  if (turns.running < RENDERS_AT_ONCE) turns.running++;
  else {
    const admitted = await new Promise<boolean>((resolve) => {
      const admit = (): void => resolve(true);
      turns.waiting.add(admit);
      signal.addEventListener("abort", () => turns.waiting.delete(admit) && resolve(false), { once: true });
    });
    if (!admitted) return undefined;
  }
  try {
    return await work();
  } finally {
    const [next] = turns.waiting;
    if (next) {
      turns.waiting.delete(next);
      next();
    } else turns.running--;
  }
}
