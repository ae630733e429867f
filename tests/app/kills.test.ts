import { expect, it } from "vitest";
import { runRounds } from "@/bench/faults/rounds";
import { startDouble } from "@/bench/rig/double";
import { freshDatabase, scratchFolder } from "../support/environment";

// `npm run bench -- faults` runs thirty of these rounds on each database.
it.concurrent.for(process.env.POSTGRES_BIN ? ["embedded", "postgres"] : ["embedded"])(
  "loses, doubles and strands nothing when the web, the worker and the database are killed: %s",
  { timeout: 420_000 },
  async (database, { onTestFinished }) => {
    const double = await startDouble(50);
    onTestFinished(double.stop);
    const folder = database === "embedded" ? await freshDatabase("embedded") : { FOOTNOTE_DATA_DIR: scratchFolder() };
    const settings = { ...folder, EMBEDDING_PROVIDER: "none" };
    const { cutOff } = await runRounds(double, { database, rounds: 3, checkEvery: 3, seed: 1, settings });
    expect(cutOff).toBeGreaterThan(0);
  },
);
