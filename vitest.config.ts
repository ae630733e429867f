import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** Each test file loads these afresh, and they take seconds as hundreds of files but a moment as a few. */
const BUNDLED = [
  "@ai-sdk/groq",
  "@ai-sdk/openai-compatible",
  "@ai-sdk/provider",
  "@langchain/langgraph",
  "@langchain/langgraph-checkpoint-postgres",
  "ai",
  "mathjs",
  "chrono-node/en",
  "date-fns",
  "ollama-ai-provider-v2",
  "pdf-lib",
  "zod",
];

const SLOWEST_FIRST = ["/tests/package/", "/tests/app/", "/tests/database/", "/tests/unit/"];

/** A long file that starts last leaves the other workers with nothing to do. */
class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => SLOWEST_FIRST.findIndex((folder) => moduleId.includes(folder));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

const project = (name, include, database = "embedded") => ({
  extends: true,
  test: { name, include, provide: { database } },
});

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    globalSetup: ["tests/support/global-setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    maxWorkers: 2,
    sequence: { sequencer: SlowestFirst },
    deps: { optimizer: { ssr: { enabled: true, include: BUNDLED, exclude: ["pg"] } } },
    projects: [
      project("unit", ["tests/unit/*.test.ts"]),
      project("embedded", ["tests/database/*.test.ts", "tests/app/*.test.ts"]),
      // Installs a second copy of every package, so it runs only when asked for.
      ...(process.argv.includes("--project=package") ? [project("package", ["tests/package/*.test.ts"])] : []),
      ...(process.env.TEST_POSTGRES_URL ? [project("postgres", ["tests/database/*.test.ts"], "postgres")] : []),
    ],
  },
});
