import { expect, it } from "vitest";
import { readQuery } from "@/lib/documents/query";
import { placeIn } from "@/lib/turn/understand/place";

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
