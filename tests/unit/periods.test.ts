import { expect, it } from "vitest";
import { withDates } from "@/lib/language/time/write-dates";
import { periodsAsked } from "@/lib/memory/periods";

const NOW = new Date("2025-06-18T12:00"); // a Wednesday
const day = (time) => (Number.isFinite(time) ? new Date(time).toLocaleDateString("sv") : "…");

it.each([
  ["What did I say yesterday?", ["2025-06-17 2025-06-18"]],
  ["What happened last week?", ["2025-06-09 2025-06-16"]],
  ["Where was I in March?", ["2025-03-01 2025-04-01"]],
  ["Where was I in October?", ["2024-10-01 2024-11-01"]],
  ["What did I read between March and May?", ["2025-03-01 2025-06-01"]],
  ["Where did I live before 2020?", ["… 2020-01-01"]],
  ["What did I plant last summer?", ["2024-06-01 2024-09-01"]],
  ["May I ask something?", []],
  ["What did I say 9999 years ago?", []],
])("reads %j as about %j", (question, periods) => {
  expect(periodsAsked(question, NOW).periods.map(({ from, to }) => `${day(from)} ${day(to)}`)).toEqual(periods);
});

it.each([
  ["I moved to Porto yesterday.", "I moved to Porto on 17 June 2025."],
  ["Yesterday I adopted a cat.", "On 17 June 2025 I adopted a cat."],
  ["I graduated last year.", "I graduated in 2024."],
  ["My flight is tomorrow at 9am.", "My flight is on 19 June 2025 at 9am."],
  ["The train leaves at 17:45 tomorrow.", "The train leaves on 19 June 2025 at 17:45."],
  ["The inspection is in two weeks.", "The inspection is on 2 July 2025."],
  ["I wrote it in two weeks."],
  ["I work at USA Today."],
  ["My favourite song is Yesterday."],
  ["Bins go out last Friday of every month."],
  ["The site was settled 9000 years ago."],
])("dates %j as %j", (said, dated = said) => {
  expect(withDates(said, NOW).text).toBe(dated);
});
