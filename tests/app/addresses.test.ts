import { afterAll, beforeAll, expect, it } from "vitest";
import { article, siteDouble } from "../doubles/site";
import { alive, browserPath, enter, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { footnote, launch, newProfile } from "../support/launch";

const site = await siteDouble({
  "/ferry": article("Skarv ferry", [
    "The harbour ferry has crossed to Skarv Island since 1921, and carries foot passengers, bicycles and a few cars.",
    "A return ticket costs 14 euros, and children under six travel free.",
  ]),
});
const address = `${site.url}/ferry`;
const QUESTION = `How much is a return ticket, according to ${address}?`;
let app: Awaited<ReturnType<typeof launch>>;
beforeAll(async () => {
  app = await launch(isolated({ ...(await anyDatabase()), ...site.settings, EMBEDDING_PROVIDER: "none" }));
});
afterAll(() => Promise.all([app.stop(), site.close()]));

it.skipIf(!browserPath)("a fetch is approved in the page after a crash, and its citation opens the copy", async () => {
  const browser = await openBrowser();
  try {
    const { page, say, button, answer, problems } = await enter(browser, app, "Ada");
    await say(QUESTION);
    await page.getByRole("region", { name: "Fetch approval" }).getByText(address).waitFor();
    expect(await violations(page)).toEqual([]);
    await app.crash();
    app = await launch(app.settings);
    await page.reload();
    await alive(page);
    expect(site.paths()).toEqual([]);

    await button("Fetch").click();
    await answer.getByRole("button", { name: "Source 1: Skarv ferry" }).click();
    const source = page.getByRole("complementary", { name: "Source" });
    await source.getByRole("link", { name: address }).waitFor();
    await source.getByText("Copy of").waitFor();
    await source.locator("mark", { hasText: "14 euros" }).first().waitFor();
    expect([site.paths(), problems]).toEqual([["/ferry"], []]);
  } finally {
    await browser.close();
  }
});

it("the command fetches with --fetch, and not with --search", async () => {
  site.requests.length = 0;
  const settings = { ...app.settings, FOOTNOTE_PROFILE: (await newProfile(app, "Bo")).profileId };
  const waiting = await footnote(settings, "ask", "--search", QUESTION);
  expect(waiting).toMatchObject({
    code: 3,
    output: expect.stringContaining(`Fetch ${address}\nAllow it with --fetch`),
  });
  expect(site.paths()).toEqual([]);
  const { code, output } = await footnote(settings, "ask", "--fetch", QUESTION);
  expect([code, output]).toEqual([0, expect.stringContaining(`Skarv ferry, ${address} (copy of `)]);
});
