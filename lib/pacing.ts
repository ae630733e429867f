import { setTimeout as sleep } from "node:timers/promises";

const SLICE_MS = 2;

/**
 * For long work on the event loop. Await what it returns between steps: it rests for as long as the work has taken, since
 * another person's request needs many turns of the loop, and would wait for a step at each of them.
 */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    const worked = performance.now() - since;
    if (worked < SLICE_MS) return;
    await sleep(Math.min(worked, 20));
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
