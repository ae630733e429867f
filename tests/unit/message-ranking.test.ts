import { describe, expect, it } from "vitest";
import { fitRanking, leavingOneOut, recallAt, scaledTo } from "@/bench/ranking-fit";
import { measureNovelty } from "@/lib/memory/recall/novelty";
import { Bm25Index } from "@/lib/search/bm25";

describe("the fit", () => {
  /** A question with two candidates, of which the first is its evidence. */
  const question = (evidence, other, set = "a", conversation = "1") => ({
    set,
    conversation,
    evidence: 1,
    candidates: [
      { terms: other, relevant: false },
      { terms: evidence, relevant: true },
    ],
  });
  const times = (count, ranking) => Array.from({ length: count }, () => ranking);

  it("gives a term the log of its odds, and none to a term that tells nothing, from any start", () => {
    const rankings = [...times(3, question([1, 1], [0, 1])), question([0, 1], [1, 1])];
    for (const start of [0, 2]) {
      const [telling, idle] = fitRanking(rankings, [start, start]);
      expect(telling).toBeCloseTo(Math.log(3), 2);
      expect(idle).toBeCloseTo(0, 5);
    }
  });

  it("counts a small set as much as a large one", () => {
    const [weight] = fitRanking([...times(50, question([1], [0], "large")), question([0], [1], "small")], [0]);
    expect(weight).toBeCloseTo(0, 5);
  });

  it("scores a conversation by weights that have not seen it", () => {
    const rankings = [question([1, 0], [0, 0], "a", "1"), question([0, 1], [0.1, 0], "a", "2")];
    const weigh = (some) => fitRanking(some, [0, 0]);
    expect(recallAt(1, rankings[1], weigh(rankings))).toBe(1);
    expect(recallAt(1, rankings[1], leavingOneOut(rankings, weigh).get("2"))).toBe(0);
  });

  it("counts evidence that is no candidate as missed", () => {
    expect(recallAt(1, { ...question([1], [0]), evidence: 4 }, [1])).toBe(0.25);
  });

  it("scales the best score, and refuses where nothing was learnt", () => {
    expect(scaledTo(0.5, [question([1, 1], [0, 1])], [3, 1])).toEqual([0.375, 0.125]);
    expect(() => scaledTo(0.5, [question([1], [0])], [0])).toThrow("nothing to fit");
  });
});

describe("novelty", () => {
  const TEXTS = [
    "quince tree pruning",
    "quince tree pruning",
    "boiler service",
    "ferry tickets",
    "quince tree pruning",
  ];

  /** One thread, measured after each batch. A batch has the messages' places in the thread. */
  function measured(...batches) {
    const index = new Bm25Index();
    const entries = [];
    for (const batch of batches) {
      for (const at of batch) {
        index.add(String(at), TEXTS[at]);
        entries.push({ position: entries.length, at, fresh: 0, novel: 0 });
      }
      for (const entry of entries) entry.previous = entries.find(({ at }) => at === entry.at - 1);
      measureNovelty(index, entries);
    }
    return entries.toSorted((a, b) => a.at - b.at);
  }

  it.each([
    ["at once", [[0, 1, 2, 3, 4]]],
    ["out of order", [[4, 1, 3, 0, 2]]],
    ["as they are written", [[0], [1, 2], [3], [4]]],
  ])("tells a first mention, an echo and a return, of messages read %s", (_, batches) => {
    const entries = measured(...batches);
    expect(entries.map(({ novel }) => novel > 0)).toEqual([true, false, true, true, false]);
    expect(entries.map(({ fresh }) => fresh > 0)).toEqual([true, false, true, true, true]);
  });
});
