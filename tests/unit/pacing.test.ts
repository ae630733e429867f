import { expect, it } from "vitest";
import { paced } from "@/lib/pacing";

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
