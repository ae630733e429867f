import { expect, it } from "vitest";
import { readQuery } from "@/lib/documents/query";
import { placeIn } from "@/lib/turn/understand/place";
import { objectionTo } from "@/lib/turn/verify/support";

it.each([
  ["see p. 7", { pages: ["7"] }],
  ["pages 3-5", { pages: ["3", "4", "5"] }],
  ["pages 3 and 9", { pages: ["3", "9"] }],
  ["the last page", { pages: ["last"] }],
  ["Explain Appendix B", { kind: "appendix", number: "b" }],
  ["What does §12 say?", { kind: "section", number: "12" }],
  ["the page I mentioned", undefined],
  ["how big is the Pixel P30 screen", undefined],
])("finds in %j the place %j", (message, location) => {
  expect(placeIn(message)).toEqual(location);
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
