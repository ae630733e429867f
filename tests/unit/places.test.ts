import { expect, it } from "vitest";
import { flatten } from "@/lib/documents/blocks";
import { namePlace } from "@/lib/documents/places";

it("names both headings of a passage that runs on past one", () => {
  const { text, blocks } = flatten([
    { kind: "heading", text: "Rent" },
    { kind: "paragraph", text: "It is due monthly." },
    { kind: "heading", text: "Pets" },
    { kind: "paragraph", text: "Cats are welcome." },
  ]);
  const named = (some) => namePlace("text", { page: 1, label: null, section: "Rent", text, blocks: some });
  expect([named(blocks), named(blocks.slice(0, 2))]).toEqual(["Rent – Pets", "Rent"]);
});
