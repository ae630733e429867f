import { afterAll, beforeAll, expect, it } from "vitest";
import { browserPath, enter, fromPage, openBrowser } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { client, footnote, launch, newProfile } from "../support/launch";

let app;
let settings;
beforeAll(async () => {
  settings = isolated({ ...(await anyDatabase()), TZ: "America/Los_Angeles" });
  app = await launch(settings);
});
afterAll(() => app.stop());

const zoneOf = async (person) => (await person.get("/profile")).timeZone;

it.skipIf(!browserPath)("learns the browser's zone, and dates a memory by it", async () => {
  const browser = await openBrowser();
  try {
    const timeZone = "Pacific/Kiritimati";
    const { page, say, problems } = await enter(browser, app, "Teuea", { timezoneId: timeZone });
    await expect.poll(async () => (await fromPage(page, "/profile")).timeZone).toBe(timeZone);
    await say("Remember that I graduated yesterday.");
    const day = new Date(Date.now() - 86_400_000).toLocaleDateString("en-GB", { dateStyle: "long", timeZone });
    await page.getByText(`I graduated on ${day}`).first().waitFor();
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});

it("keeps the zone of a request, but no unknown one, and none from a read-only key", async () => {
  const ada = await newProfile(app);
  expect(await zoneOf(ada)).toBeNull();
  await ada.post("/threads", {}, { "x-time-zone": "Asia/Kolkata" });
  expect((await ada.post("/threads", {}, { "x-time-zone": "Mars/Olympus" })).http).toBe(200);
  expect((await ada.patch("/profile", { timeZone: "Mars/Olympus" })).http).toBe(400);
  const reader = client(app, undefined, (await ada.post("/keys", { name: "Reader", readOnly: true })).key);
  expect((await reader.post("/recall", { query: "tea" }, { "x-time-zone": "Asia/Tokyo" })).http).toBe(200);
  expect(await zoneOf(ada)).toBe("Asia/Kolkata");
});

it("the command line sends its own", async () => {
  const noor = await newProfile(app, "Noor");
  const result = await footnote(
    { ...settings, TZ: "Africa/Cairo" },
    "ask",
    "Hello",
    "--url",
    app.url,
    "--profile",
    "Noor",
  );
  expect(result.code, result.output).toBe(0);
  expect(await zoneOf(noor)).toBe("Africa/Cairo");
});
