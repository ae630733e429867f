import { setTimeout as sleep } from "node:timers/promises";
import { singleton } from "@/lib/singleton";

const SLICE_MS = 2;
const LONGEST_REST_MS = 40;

const urgent = (): { open: number } => singleton("urgent work", () => ({ open: 0 }));

/** For short work of many steps, such as a transaction. Paced work in this process waits for it. */
export async function goFirst<Result>(work: () => Promise<Result>): Promise<Result> {
  urgent().open++;
  try {
    return await work();
  } finally {
    urgent().open--;
  }
}

/**
 * For long work on the event loop. Await what it returns between steps: it rests for as long as the work has taken, and then
 * while anything goes first, since another person's request needs many turns of the loop, and would wait for a step at each.
 */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    const stopped = performance.now();
    if (stopped - since < SLICE_MS) return;
    await sleep(Math.min(stopped - since, LONGEST_REST_MS));
    while (urgent().open && performance.now() - stopped < LONGEST_REST_MS) await sleep(1);
    since = performance.now();
  };
}

/** For items that mostly come one at a time, and now and then thousands at once. Only such a burst is paced, and not the waits. */
export async function* paced<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
  let pause: (() => Promise<void>) | undefined;
  for await (const item of items) {
    yield item;
    if (pause) await pause();
    else {
      pause = pacer();
      setImmediate(() => {
        pause = undefined;
      });
    }
  }
}
