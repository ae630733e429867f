import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { isolated, ROOT, scratchFolder } from "../support/environment";

function replay(folder, ...args) {
  const env = { ...process.env, ...isolated({ FOOTNOTE_DATA_DIR: join(folder, "data") }), TMPDIR: folder };
  return promisify(execFile)(process.execPath, [join(ROOT, "bin", "footnote.js"), "replay", ...args], {
    env,
    cwd: folder,
  }).catch((failure) => failure);
}

it("ranks the shipped scenario with the formula and each term, and leaves only the file that was asked for", async () => {
  const folder = scratchFolder();
  const { stdout } = await replay(folder, join(ROOT, "examples", "support-desk.json"), "--out", "ranking.json");
  const { matches } = JSON.parse(readFileSync(join(folder, "ranking.json"), "utf8"));
  expect(stdout).toContain("0.70 × similarity + 0.15 × recency + 0.15 × importance");
  expect(
    matches
      .slice(0, 2)
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(["episodic", "procedural"]);
  for (const { score, parts } of matches) {
    expect(score).toBeCloseTo(0.7 * parts.similarity + 0.15 * parts.recency + 0.15 * parts.importance);
    expect(stdout).toContain(`${score.toFixed(3)} = 0.70 × ${parts.similarity.toFixed(3)} similarity`);
  }
  expect(matches.find(({ kind }) => kind === "procedural").parts.recency).toBeCloseTo(0.5 ** 4);
  expect(stdout).not.toContain("public holidays");
  expect(readdirSync(folder)).toEqual(["ranking.json"]);
});

it.each([
  ['{"query": "x", "memories": [', "is not JSON"],
  ["[]", 'an object with "query" and "memories"'],
  ['{"query": "x", "memories": [{"content": "a", "importance": 3}]}', "memories.0.importance"],
  ['{"query": "x", "memories": [{"content": "a", "at": "01/02/2024"}]}', "ISO 8601"],
])("refuses %s in one line", async (text, cause) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "scenario.json"), text);
  const { code, stderr } = await replay(folder, "scenario.json");
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(cause)]]);
});
