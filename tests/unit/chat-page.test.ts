import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, it } from "vitest";
import { settledPieces } from "@/components/chat/blocks";
import { continuing, MOST_SHOWN, preceding, refreshing, succeeding } from "@/components/chat/thread-pages";
import { dayOf, groupOf } from "@/components/threads/date-groups";
import { Tree } from "@/lib/threads/tree";

it.each([
  ["2026-03-10T00:10:00+02:00", "Today"],
  ["2026-03-09T23:50:00+02:00", "Yesterday"],
  ["2026-03-03T00:00:00+02:00", "Previous 7 days"],
  ["2026-03-02T23:59:00+02:00", "Previous 30 days"],
  ["2026-02-01T00:30:00+02:00", "February 2026"],
  ["2026-03-12T00:00:00+02:00", "Today"],
])("lists a thread of %s under %s, by the reader's own days", (updatedAt, group) => {
  const today = dayOf(Date.parse("2026-03-10T01:00:00+02:00"), -120);
  expect(groupOf({ pinned: false, updatedAt }, today, -120)).toBe(group);
});

it("finds a message's siblings, and the branch below it that was last added to", () => {
  const links = "a: b:a c:b d:a e: f:b g:d".split(" ").map((link) => ({ id: link[0], parentId: link[2] ?? null }));
  const tree = new Tree(links);
  expect(["a", "b", "e"].map((id) => tree.latestEndBelow(id))).toEqual(["g", "f", "e"]);
  expect(["e", "f", "g"].map((id) => tree.siblingsOf(tree.get(id)).join(""))).toEqual(["ae", "cf", "g"]);
  expect(tree.branchTo("f").map(({ id }) => id)).toEqual(["a", "b", "f"]);
});

/** "bcd" is the messages c and d, which follow b. */
const page = (chain, more = {}) => ({
  messages: [...chain].slice(1).map((id, n) => ({ id, parentId: chain[n] })),
  ...more,
});

it.each([
  [continuing, "-abc", "bcd", "abcd"],
  [continuing, "-abc", "axy", "axy"],
  [continuing, "-abc", "xyz", "yz"],
  [preceding, "bcd", "-ab", "abcd"],
  [preceding, "xcd", "-ab", "cd"],
])("joins pages with no gap and no repeat (%#)", (join, shown, fresh, joined) => {
  expect(
    join(page(shown), page(fresh))
      .messages.map(({ id }) => id)
      .join(""),
  ).toBe(joined);
});

it("takes a later page only where the shown ones end", () => {
  const [middle, end] = [page("abc", { later: true }), page("xyz")];
  expect(succeeding(middle, page("cde")).messages).toEqual(page("abcde").messages);
  expect(succeeding(end, page("cde"))).toBe(end);
});

it("lets go of the far end of a long stretch, and knows that it has", () => {
  const ids = Array.from({ length: MOST_SHOWN + 3 }, (_, n) => String(n));
  const ends = ({ messages, earlier, later }) => [messages[0].id, messages.length, Boolean(earlier), Boolean(later)];
  expect(ends(preceding(page(ids.slice(2)), page(ids.slice(0, 3))))).toEqual(["1", MOST_SHOWN, false, true]);
  expect(ends(continuing(page(ids.slice(0, -2)), page(ids.slice(-3))))).toEqual(["3", MOST_SHOWN, true, false]);
});

it("does not move someone who reads in the middle of a thread, or redraw what has not changed", () => {
  const middle = page("abc", { later: true });
  expect(refreshing(middle, page("xyz", { runId: "r" }))).toEqual({ ...middle, runId: "r" });
  const end = page("abc");
  expect(refreshing(end, page("abcd")).messages[1]).toBe(end.messages[1]);
});

it("cuts a streaming answer only where the pieces read as the whole does", async () => {
  const lines = ["Text", "", "", "# Head", "1. one", "2. two", "- item", "  more", "    code", "```", "> quote", "---"];
  const shape = (markdown) =>
    JSON.stringify(fromMarkdown(markdown).children, (key, value) => (key === "position" ? undefined : value)).slice(
      1,
      -1,
    );
  let cuts = 0;
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...lines), { maxLength: 14, size: "max" }), (chosen) => {
      const text = chosen.join("\n");
      let pieces = [];
      for (let end = 1; end <= text.length; end += 2) pieces = settledPieces(text.slice(0, end), pieces, fromMarkdown);
      cuts += pieces.length;
      expect([...pieces, text.slice(pieces.join("").length)].map(shape).join()).toBe(shape(text));
    }),
    { seed: 5, numRuns: 100 },
  );
  expect(cuts).toBeGreaterThan(50);
});
