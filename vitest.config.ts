import { defineConfig } from "vitest/config";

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
    projects: [
      project("unit", ["tests/unit/*.test.ts"]),
      project("embedded", ["tests/database/*.test.ts", "tests/app/*.test.ts"]),
      // Installs a second copy of every package, so it runs only when asked for.
      ...(process.argv.includes("--project=package") ? [project("package", ["tests/package/*.test.ts"])] : []),
      ...(process.env.TEST_POSTGRES_URL ? [project("postgres", ["tests/database/*.test.ts"], "postgres")] : []),
    ],
  },
});
