import { isStandingWish } from "@/lib/memory/requests";
import { calculator } from "@/lib/tools/built-in/calculator";
import { partlyRead } from "@/lib/turn/compute/some-rows";
import { withoutCitations } from "@/lib/turn/evidence/citations";
import { isPassage, type Source } from "@/lib/turn/evidence/sources";
import type { ToolCall } from "@/lib/turn/tools/calls";
import { earlierCalls } from "@/lib/turn/tools/exchanges";
import type { State, TurnContext } from "../state";
import type { SourceText } from "./source-index";
import type { Material } from "./text-check";

export function sourceTextOf(source: Source): SourceText {
  const { text } = source;
  if (source.type === "document") return { text, title: source.name };
  // A lone figure is read with its column's name. What the query filtered by counts as said.
  if (source.type === "query")
    return {
      text: `${text.replace(/^([^\t\n]*)\n(?=[^\n]*$)/, "$1 ")}\n${source.note}`,
      title: `${source.name} ${source.sql}`,
      computed: text.length,
    };
  if (source.type === "web" || source.type === "event") return { text, title: source.title };
  const isOwn = source.type === "memory" ? source.shared?.own !== false : source.role === "user" && !source.speaker;
  return { text, firstPerson: isOwn && !source.span };
}

const isCalculation = ({ name }: ToolCall): boolean => name === calculator.name;
const isWish = (source: Source): boolean => source.type === "memory" && !source.media && isStandingWish(source.text);

/** Whether the answer was meant to keep to its sources. Another may add what the model knows. */
function keepsToSources({ understanding: { task, general }, verdict, search }: State, sources: Source[]): boolean {
  if (search === "declined" || (general && verdict === "weak" && search !== "done")) return false;
  return (
    task === "personal" ||
    task === "activity" ||
    sources.some((each) => isPassage(each) || each.type === "web" || each.type === "query")
  );
}

/** What an answer is checked against. Undefined if it was given nothing that it could rest on. */
export function materialFor(state: State, { live, question }: TurnContext): Material | undefined {
  const { sources } = state.generation;
  const { conversation } = state.background;
  if (sources.every(isWish)) return undefined;
  const answers = conversation.messages.filter(({ role }) => role === "assistant");
  const calculations = [...answers.flatMap(({ details }) => details.calls ?? []), ...live.calls].filter(isCalculation);
  const confirmed = answers.flatMap(({ text, details: { sentences = [] }, sourceCount }) =>
    sentences
      .filter(({ verdict }) => verdict === "supported")
      .map(({ start, end, derived }) => ({ derived, text: withoutCitations(text.slice(start, end), sourceCount) })),
  );
  const outputs = [...earlierCalls(conversation), ...live.calls].flatMap((call) =>
    call.status === "done" && call.text && !isCalculation(call) ? { text: call.text } : [],
  );
  // The check of a draft, and a rewrite, open no library.
  const partial = state.library ? partlyRead(state.library, sources) : [];
  const texts = sources.map((source) => ({
    ...sourceTextOf(source),
    someRows: source.type === "document" && partial.includes(source.documentId),
  }));
  return {
    sources: [...texts, ...outputs],
    numbered: sources.length,
    question: question.details.check ? "" : state.request.text,
    absent: state.absent,
    results: [
      ...calculations.flatMap(({ parts = [] }) => parts.flatMap((part) => (part.type === "figure" ? part.value : []))),
      ...confirmed.flatMap(({ derived, text }) => (derived ? text : [])),
    ],
    stated: confirmed.slice(-4).map(({ text }) => text),
    mayAdd: !question.details.check && !keepsToSources(state, sources),
  };
}
