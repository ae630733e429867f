import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { goFirst, paced, pacer } from "@/lib/pacing";

it("lets the event loop turn during a burst, and passes every item on in order", async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  async function* burst() {
    for (let item = 0; item < 20; item++) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
      yield item;
    }
  }
  const items = await Array.fromAsync(paced(burst()));
  clearInterval(timer);
  expect(items).toEqual([...Array(20).keys()]);
  expect(turns).toBeGreaterThan(0);
});

it("rests until what goes first is done, though not for ever", async ({ onTestFinished }) => {
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const resting = async (release) => {
    const [pause, urgent, rested] = [pacer(), Promise.withResolvers(), vi.fn()];
    const first = goFirst(() => urgent.promise);
    clock.mockReturnValue(performance.now() + 3);
    const rest = pause().then(rested);
    await sleep(30);
    expect(rested).not.toHaveBeenCalled();
    release(urgent);
    await rest;
    urgent.resolve();
    await first;
  };
  await resting((urgent) => urgent.resolve());
  await resting(() => clock.mockReturnValue(performance.now() + 1_000));
});
