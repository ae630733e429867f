import { expect, it } from "vitest";
import { locationIn } from "@/lib/chat/location";
import { readSignals, standaloneQuery } from "@/lib/chat/signals";
import { objectionTo } from "@/lib/chat/support";
import { readQuery } from "@/lib/documents/query";

it.each([
  ["ok cool, thx!", "small-talk"],
  ["Summarize the whole document in three bullets", "overview"],
  ["list all the deadlines", "listing"],
  ["could u make that shorter", "rework"],
  ["12.5 * (3 + 4)", "arithmetic"],
  ["Draft a note to my neighbour about today's noise", "writing"],
  ["whats my sister's name", "personal"],
  ["weather in Oslo?", "live"],
  ["What are total current assets?", "open"],
  ["constructor", "open"],
  // Once took exponential time.
  [`Summarise ${"in a ".repeat(60)}${"x".repeat(90)}`, "open"],
])("takes %j as %s", (message, intent) => {
  expect(readSignals(message, true).intent).toBe(intent);
});

it.each([
  ["see p. 7", { pages: ["7"] }],
  ["pages 3-5", { pages: ["3", "4", "5"] }],
  ["pages 3 and 9", { pages: ["3", "9"] }],
  ["the last page", { pages: ["last"] }],
  ["Explain Appendix B", { kind: "appendix", number: "b" }],
  ["the page I mentioned", undefined],
  ["how big is the Pixel P30 screen", undefined],
])("finds in %j the place %j", (message, location) => {
  expect(locationIn(message)).toEqual(location);
});

it.each([
  ["What is the Aurora plan?", "What does it cost?", "What is the Aurora plan? What does it cost?"],
  ["How many seats come with the Aurora plan for charities?", "What does it cost?", "Aurora What does it cost?"],
  ["What happens when you press and hold the side button?", "Can I swim with it?", "Can I swim with it?"],
  [
    "How long does the battery last in warm weather?",
    "and in winter?",
    "How long does the battery last in warm weather? and in winter?",
  ],
])("after %j, searches for %j as %j", (before, message, query) => {
  expect(standaloneQuery(message, readSignals(message, true), [before])).toBe(query);
});

it("searches for what is asked, and not for how to answer it", () => {
  expect(readQuery("According to the report, what was FY2021 capex? Round to one decimal.")).toMatchObject({
    text: "what was fiscal 2021 capex?",
    related: expect.stringContaining("property plant equipment"),
  });
});

it.each([
  ["Revenue was $1.2 billion.", undefined],
  ["Hilde Marsh chairs a board of 12.", undefined],
  ["Der Umsatz betrug 1,234 Millionen und ist nicht gesunken.", undefined],
  ["Revenue was $1.4 billion.", "“1.4 billion” is not in the source."],
  ["The board is chaired by Hilde Brandt.", "“Brandt” is not in the source."],
  ["Dividends are paid quarterly.", "The source may say the opposite."],
  ["Penguins migrate across polar ice.", "Little of this is in the source."],
])("checks the claim %j", (claim, objection) => {
  const source =
    "In millions\nRevenue\t1,234\nThe board has twelve members and is chaired by Hilde Marsh. Dividends are not paid quarterly.";
  expect(objectionTo(claim, source)).toBe(objection);
});
