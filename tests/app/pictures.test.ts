import { afterAll, beforeAll, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { enter, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { pictureOf, reportWithChart } from "../support/pictures";

let browser;
let app;
let model;
beforeAll(async () => {
  model = await modelDouble("ollama", { capabilities: ["completion", "vision"] });
  [browser, app] = await Promise.all([
    openBrowser(),
    launch(isolated({ ...(await anyDatabase()), ...model.settings })),
  ]);
});
afterAll(() => Promise.all([browser?.close(), app?.stop(), model?.close()]));

const paste = (page, bytes, text) =>
  page.evaluate(
    ([data, words]) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(data)], "image.png", { type: "image/png" }));
      if (words) clipboardData.setData("text/plain", words);
      return dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    },
    [[...bytes], text],
  );
const hasLoaded = (image) => expect.poll(() => image.evaluate(({ naturalWidth }) => naturalWidth)).toBeGreaterThan(0);

it("takes a pasted screenshot, opens it at the cited words, and shows it on the Memory page", async () => {
  const { page, say, answer, problems } = await enter(browser, app, "Ada");
  const picture = pictureOf([
    "The launderette closes early on Thursdays.",
    "The door code for the drying room is 4821.",
  ]);
  // Cells that are copied from a spreadsheet come with a picture of themselves.
  expect(await paste(page, picture, "North\t120")).toBe(true);
  expect(await paste(page, picture)).toBe(false);
  await page.getByRole("button", { name: /^Screenshot \d{4}.*\.png$/, disabled: false }).waitFor();
  model.replies.answer = "The door code for the drying room is 4821 [1].";
  await say("What is the door code for the drying room?");
  await hasLoaded(answer.getByRole("region", { name: "Pictures" }).locator("img"));
  await answer.getByRole("list", { name: "Sources" }).getByRole("button").click();
  const viewer = page.getByRole("region", { name: "Document" });
  await hasLoaded(viewer.locator("img"));
  const [mark, whole] = [await viewer.locator("mark").boundingBox(), await viewer.locator("img").boundingBox()];
  expect((mark.y - whole.y) / whole.height).toBeCloseTo(0.4, 1);
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press("Escape");

  await say("remember this");
  await answer.getByText("I’ll remember that").waitFor();
  await page.goto(`${app.url}/memory`);
  await hasLoaded(page.getByRole("img", { name: /^Screenshot/ }));
  await page.getByText("The launderette closes early").waitFor();
  expect(problems).toEqual([]);
});

it("shows the page with the chart under the answer, and opens the PDF there", async () => {
  const { page, say, upload, answer } = await enter(browser, app, "Ben");
  await upload(["bakery.pdf", await reportWithChart()]);
  await page.getByText("3 pages").waitFor();
  model.replies.answer = "The third quarter sold the most loaves.";
  await say("Which bar in the chart is tallest?");
  const figure = answer.getByRole("region", { name: "Pictures" }).getByRole("button", { name: "bakery.pdf, page 2" });
  await hasLoaded(figure.locator("img"));
  await figure.click();
  await page.getByRole("button", { name: "2 of 3" }).waitFor();
});
