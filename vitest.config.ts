import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** Each test file loads these afresh, and they take seconds as hundreds of files but a moment as a few. */
const BUNDLED = [
  "@ai-sdk/anthropic",
  "@ai-sdk/azure",
  "@ai-sdk/google",
  "@ai-sdk/groq",
  "@ai-sdk/openai",
  "@ai-sdk/openai-compatible",
  "@ai-sdk/provider",
  "@langchain/langgraph",
  "@langchain/langgraph-checkpoint-postgres",
  "ai",
  "mathjs",
  "chrono-node",
  "date-fns",
  "ollama-ai-provider-v2",
  "pdf-lib",
  "zod",
];

const SLOWEST_FIRST = ["package", "app", "embedded", "postgres", "unit"];

/** A long file that starts last leaves the other workers with nothing to do. */
class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ project }) => SLOWEST_FIRST.indexOf(project.name);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

const project = (name, folders, database = "embedded", isolate = true) => ({
  extends: true,
  test: { name, include: folders.map((folder) => `tests/${folder}/*.test.ts`), isolate, provide: { database } },
});
const hasPostgres = Boolean(process.env.TEST_POSTGRES_URL);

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
      project("unit", ["unit"]),
      project("app", ["app"]),
      // Tests of storage run on both databases, and those of behaviour on one. Their files share a process, and so its embedder.
      project("embedded", hasPostgres ? ["database"] : ["database", "chat"], "embedded", false),
      // Installs a second copy of every package, so it runs only when asked for.
      ...(process.argv.includes("--project=package") ? [project("package", ["package"])] : []),
      ...(hasPostgres ? [project("postgres", ["database", "chat"], "postgres", false)] : []),
    ],
  },
});
