import { execSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, it } from "vitest";
import { searchDouble } from "../doubles/search";
import { browserPath, enter, openBrowser } from "../support/browser";
import { isolated, ROOT, scratchFolder } from "../support/environment";
import { addScan, drawPdf } from "../support/hard-pdfs";
import { client, launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

/** The PATH as it was before the project put its own packages and its private Node on it. */
function systemPath() {
  const ownNode = process.execPath.includes(join("footnote", "node-24")) && dirname(realpathSync(process.execPath));
  return process.env.PATH.split(delimiter)
    .filter((folder) => !folder.startsWith(ROOT) && folder !== ownNode)
    .join(delimiter);
}

const search = await searchDouble();
let [app, fromGit] = [];
beforeAll(async () => {
  const folder = scratchFolder();
  const PATH = systemPath();
  const env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cafile))/.test(name)),
    ),
    PATH,
  };
  execSync(`npm pack --silent --pack-destination "${folder}"`, { cwd: ROOT, env });
  writeFileSync(join(folder, "package.json"), "{}");
  execSync(`npm install --loglevel=error ./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`, {
    cwd: folder,
    env,
  });
  console.log(`Installed the tarball with Node ${execSync("node --version", { env }).toString().trim()}`);
  const settings = isolated({
    PATH,
    FOOTNOTE_DATA_DIR: scratchFolder(),
    FOOTNOTE_PACKAGE_DIR: "",
    SEARXNG_URL: search.url,
  });
  app = await launch(settings, { command: [join(folder, "node_modules", ".bin", "footnote")] });
  expect(app.output).toContain("is running at");

  // CI has installed it already, so that the one build serves the other tests too.
  const installed = process.env.TEST_GIT_INSTALL ?? scratchFolder();
  if (!process.env.TEST_GIT_INSTALL) {
    writeFileSync(join(installed, "package.json"), "{}");
    execSync(`npm install --loglevel=error "git+${pathToFileURL(ROOT)}"`, { cwd: installed, env });
  }
  const home = scratchFolder();
  fromGit = {
    home,
    settings: { ...settings, FOOTNOTE_DATA_DIR: "", XDG_DATA_HOME: home },
    command: [join(installed, "node_modules", ".bin", "footnote")],
  };
}, 900_000);
afterAll(() => Promise.all([app?.stop(), search.close()]));

it("does the main job over HTTP, with real embeddings", { timeout: 300_000 }, async () => {
  await expect.poll(async () => (await client(app).get("/health")).modelsLoading, { timeout: 240_000 }).toBe(false);
  const ada = await newProfile(app);
  const thread = await ada.thread();
  const { id } = await ada.upload(thread, await makePdf(KETTLE));
  await expect.poll(async () => (await ada.get(`/documents/${id}`)).status).toBe("ready");
  expect(
    (await ada.post(`/threads/${thread}/search`, { query: "How is calcium build-up removed with an acid?" }))
      .passages[0].page,
  ).toBe(2);
  const scan = await ada.upload(thread, await drawPdf((pdf) => addScan(pdf, ["The slipway winch is badly corroded."])));
  await expect.poll(async () => (await ada.get(`/documents/${scan.id}/pages/1`)).text).toContain("slipway winch");
  const { approval } = await ada.say(thread, "Search the web for who won the harbour regatta");
  expect((await ada.post(`/approvals/${approval.id}`, { decision: "approve" })).text).toContain("Meridian");
  await ada.say(thread, "Remember that I live in Bergen");
  expect((await ada.say(await ada.thread(), "Where do I live?")).text).toContain("Bergen");
});

it.skipIf(!browserPath)("serves its pages and their server actions", async () => {
  const browser = await openBrowser();
  try {
    const { upload, say, answer, page, problems } = await enter(browser, app, "Bo");
    await upload(["kettle.pdf", await makePdf(KETTLE)]);
    await page.getByText("4 pages", { exact: true }).waitFor();
    await say("How long does the warranty last?");
    await answer.getByRole("button", { name: "Source 1: kettle.pdf, page 3" }).click();
    await page.getByRole("complementary", { name: "Source" }).locator("mark").first().waitFor();
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});

// On other systems the per-user folder cannot be pointed elsewhere, and is the developer's own.
it.skipIf(process.platform !== "linux")(
  "installed from a git URL, cites a page too, and keeps its data in the per-user folder",
  { timeout: 300_000 },
  async () => {
    const other = await launch(fromGit.settings, { command: fromGit.command, cwd: scratchFolder() });
    try {
      expect(other.output).toContain("is running at");
      const ada = await newProfile(other);
      const thread = await ada.thread();
      await ada.upload(thread, await makePdf(KETTLE));
      expect((await ada.say(thread, "How long does the warranty last?")).text).toMatch(/three years.*\[\d\]/);
      expect([
        (await fetch(`${other.url}/welcome`)).status,
        existsSync(join(fromGit.home, "footnote", "postgres")),
      ]).toEqual([200, true]);
    } finally {
      await other.stop();
    }
  },
);
