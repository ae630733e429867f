import { clip, sentencesOf } from "@/lib/text";
import { GLOSSARY } from "./glossary";

export interface Query {
  /** The question, without the words that only say where to look or how to answer. */
  text: string;
  /** Other words for what it asks about. */
  related: string;
  /** Titles of pages that are likely to hold it. */
  titles: string[];
}

const DOCUMENT =
  "(?:(?:this|these|the|my|our) (?:attached |uploaded )?(?:pdf|document|doc|file|paper|report|manual|article|text)s?)";
const FRAMING = new RegExp(
  `\\b(?:(?:according to|based on|in|from) ${DOCUMENT}|what (?:does|do) ${DOCUMENT} say(?: about| on)?)\\b[,:]?`,
  "gi",
);

const ON_FORM =
  /^\W*(?:please )?(?:answer|respond|reply|round|format|write|give (?:me |your )|return|represent|express|be (?:brief|concise)|keep it|the answer should|if .* (?:state|say|explain)|thanks?)\b/i;

/** No passage contains "according to the PDF" or "round to two decimals", and searching for them only blurs the search. */
function focus(question: string): string {
  const sentences = sentencesOf(clip(question, 2_000));
  const asking = sentences.filter(
    (sentence, index) => index === 0 || sentence.includes("?") || !ON_FORM.test(sentence),
  );
  const text = asking
    .join("")
    .replace(FRAMING, " ")
    .replace(/\bFY ?'?(?=\d{4})/gi, "fiscal ")
    .trim();
  return /[\p{L}\p{N}]/u.test(text) ? text : question;
}

export function readQuery(question: string): Query {
  const entries = GLOSSARY.filter(({ asked }) => asked.test(question.slice(0, 2_000)));
  // A page that the question names outranks the pages where a line is usually found.
  const named = entries.filter(({ words }) => !words);
  return {
    text: focus(question),
    related: entries.map(({ words }) => words).join(" "),
    titles: [...new Set((named.length ? named : entries).flatMap(({ titles }) => titles))],
  };
}
