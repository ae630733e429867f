import { z } from "zod";
import { requestFeatures } from "@/lib/memory/requests";
import type { LinearWeights } from "@/lib/search/linear-model";
import { featuredUnits, type RequestKind } from "@/lib/search/subject";
import { dataFile, readJsonLines } from "../workbench";
import { type Example, fitLinear } from "./fit";
import { type LabelledMessage, readLanguages } from "./messages";
import { store, withoutSmall } from "./training";

/** Fits the models that go by words alone: of requests to remember and standing wishes, and of a request's subject. */

const isRequest = (task: string): task is RequestKind => ["remember", "forget", "search"].includes(task);

function subjectExamples({ text, task, traits, subject }: LabelledMessage): Example[] {
  // The older English examples have no subject marked.
  if (!isRequest(task) || (!subject && (task === "search" || !traits.length))) return [];
  const start = subject ? text.lastIndexOf(subject) : 0;
  return featuredUnits(text, task).map((unit) => ({
    features: unit.features,
    targets: [Number(unit.end > start && unit.start < start + (subject?.length ?? 0))],
  }));
}

/**
 * What is stored of a request is its subject, so that is an example too: of a wish or a fact, and of no request. So are the
 * words around it, and those that introduce a text in any other message.
 */
function requestExamples({ text, task, traits, subject }: LabelledMessage): Example[] {
  const wish = Number(traits.includes("standing"));
  const example = (words: string | undefined, ...targets: Example["targets"]): Example[] =>
    words ? [{ features: requestFeatures(words), targets }] : [];
  if (task !== "remember")
    return [...example(text, 0, wish), ...example(/^[^:：\n]{2,60}(?:: |：)/.exec(text)?.[0], 0, null)];
  return [
    ...example(text, 1, null),
    ...example(subject, 0, wish),
    ...example(subject && text.replace(subject, ""), 1, null),
  ];
}

const fitted = (examples: Example[], penalty: number, least: number): LinearWeights =>
  withoutSmall(fitLinear(examples, { exclusive: 0, penalty, leastExamples: 3 }), least);

export function trainRequests(): void {
  const messages = [...readLanguages().values()].flat();
  store("search/subject.weights.json", fitted(messages.flatMap(subjectExamples), 0.5, 6));
  // The other sets are of ordinary messages and statements. The few requests among them are outvoted.
  const ordinary = (name: string, field: string, every: number, wish: 0 | null): Example[] =>
    readJsonLines(dataFile(`${name}-training.jsonl`), z.looseObject({}))
      .filter((_, at) => at % every === 0)
      .map((line) => ({ features: requestFeatures(String(line[field]).replace(/[⟦⟧]/g, "")), targets: [0, wish] }));
  const others = [
    ...ordinary("facts", "text", 6, null),
    ...ordinary("stances", "text", 2, null),
    ...ordinary("borrowed", "text", 2, 0),
    ...ordinary("revisions", "message", 4, 0),
  ];
  const examples = messages.flatMap(requestExamples);
  // Requests and wishes are a tenth of the examples, and would otherwise be found too seldom.
  const rare = examples.filter(({ targets }) => targets.includes(1));
  store("memory/requests.weights.json", fitted([...examples, ...rare, ...rare, ...others], 0.05, 20));
}
