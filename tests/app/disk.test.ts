import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { freshDatabase, isolated } from "../support/environment";
import { client, launch, newProfile } from "../support/launch";
import { makePdf } from "../support/pdfs";

function filesHolding(folder, words) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.flatMap(({ parentPath, name }) => {
    const path = join(parentPath, name);
    try {
      const bytes = readFileSync(path);
      return words.filter((word) => bytes.includes(word)).map((word) => `${word} in ${relative(folder, path)}`);
    } catch (error) {
      if (error.code !== "ENOENT") throw error;
      return [];
    }
  });
}

it("clears deleted text out of the embedded database's files, even across a crash, and keeps the rest", async () => {
  const settings = isolated(await freshDatabase());
  const onDisk = (...words) => filesHolding(settings.FOOTNOTE_DATA_DIR, words);
  let app = await launch(settings);
  onTestFinished(() => app.stop());
  const [ada, bo] = [await newProfile(app), await newProfile(app, "Borislavka")];
  const settled = () => expect.poll(async () => (await ada.get("/health")).pendingJobs).toBe(0);

  const [deleted, kept] = [await ada.thread(), await ada.thread()];
  await ada.say(deleted, "The safe is behind the Vermeerish print");
  // Too long for its row, and too random to compress.
  await ada.say(
    deleted,
    `${randomBytes(4_000).toString("base64")} Overflowington ${randomBytes(4_000).toString("base64")}`,
  );
  await ada.say(kept, "The Keepsworth road is closed");
  await ada.say(kept, "I work at Zephyrine.");
  const theirs = await bo.thread();
  await bo.say(theirs, "I live in Quillonburg.");
  await bo.upload(theirs, await makePdf(["The lease of Thornaby Wharfside runs for ten years."]));
  await settled();
  const adas = ["Vermeerish", "Overflowington", "Zephyrine", "zephyrine"];
  const bos = ["Borislavka", "Quillonburg", "Wharfside"];
  for (const word of [...adas, ...bos]) expect(onDisk(word), word).not.toEqual([]);

  await ada.delete(`/threads/${deleted}`);
  await ada.delete(`/memories/${(await ada.get("/memories")).memories[0].id}?messages=delete`);
  await expect.poll(() => onDisk(...adas), { interval: 1_000 }).toEqual([]);

  await bo.delete("/profile");
  await app.crash();
  app = await launch(settings);
  await expect.poll(() => onDisk(...bos), { interval: 1_000 }).toEqual([]);
  expect(onDisk("Keepsworth")).not.toEqual([]);
  expect((await client(app, ada.profileId).get(`/threads/${kept}`)).messages[0].text).toContain("Keepsworth");
});
