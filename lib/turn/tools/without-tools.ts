import { oneLine } from "@/lib/text";
import { expressionIn } from "@/lib/tools/arithmetic/notation";
import { calculator } from "@/lib/tools/built-in/calculator";
import { findTool } from "@/lib/tools/registry";
import { runTool } from "@/lib/tools/run";
import type { State, Step, TurnContext } from "../state";
import { admit } from "./admit";
import { askedFor } from "./wanted";

/** What becomes of a turn whose model cannot call tools, or that has no model. */

const NEEDS_MODEL = "that takes a model that can call tools. Choose one, or connect Groq or Ollama in Settings.";
const SUM = /\d.*(?:[-+*/×÷^%!]|\b(?:to|x)\b)|sqrt|√/;

/** Takes a sum to the calculator, and answers with its result. A message that turns out to be no sum is left unanswered. */
export const calculate: Step = async ({ understanding: { task }, evidence }, { actor, question, live }) => {
  const asksForSum = task === "calculate" || (task === "question" && !evidence.length);
  if (!asksForSum || question.text.length > 300 || live.calls.length) return { answered: false };
  const input = { expression: expressionIn(oneLine(question.text)) };
  const tool =
    SUM.test(input.expression) &&
    !/[a-z]{2,} [a-z]{3,} [a-z]{3,}/.test(input.expression) &&
    (await findTool(calculator.name));
  if (!tool) return { answered: false };
  const result = await runTool(tool, input, { actor, answerId: live.run.answerId, signal: live.signal });
  const [figure] = result.parts;
  if (figure?.type !== "figure" && !/no value|takes more/.test(result.text)) return { answered: false };

  const call = admit({ name: tool.name, input }, tool, { step: 0, at: 0 });
  live.describe({ provider: undefined, model: undefined });
  await live.recordSources([]);
  live.record({ ...call, ...result });
  live.write(
    figure?.type === "figure"
      ? `That is ${figure.value.replace("= ", "").replace("≈", "about")}.`
      : "That cannot be calculated.",
  );
  return { answered: true, acted: true };
};

/** Says what is needed, if the message asks for a tool. Returns what the model should be told about that. */
export function explainNoTools({ tools }: State, turn: TurnContext, need = NEEDS_MODEL): string {
  const tool = askedFor(tools)?.tool;
  if (!tool || turn.live.calls.length) return "";
  turn.live.notice(`The ${tool.server ?? tool.title.toLowerCase()} tool was not used: ${need}`);
  return "You have no tools. Do not claim to have done, stored or looked up anything.";
}
