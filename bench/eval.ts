import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { loadEnvFile } from "@/bin/launcher/env-file";
import { messageOf } from "@/lib/errors";
import { evaluateEvidence } from "./answers/evidence";
import { evaluateAnswers } from "./answers/whole-answers";
import { measureChat } from "./chat";
import { evaluateClaims } from "./claims";
import { fitCentre } from "./classifier/centre";
import { evaluateClassifier } from "./classifier/classifier";
import { trainExtraction } from "./classifier/extraction";
import { trainFigures } from "./classifier/figures";
import { trainRequests } from "./classifier/requests";
import { evaluateConversations } from "./conversations";
import { evaluateDocuments } from "./documents";
import { evaluateExchanges } from "./exchanges";
import { evaluateFormats } from "./formats";
import { evaluateForms } from "./forms";
import { measureImport } from "./import";
import { measureIndexing } from "./indexing";
import { measureIntegrations } from "./integrations";
import { evaluateKeeper } from "./keeper";
import { evaluateLanguages } from "./languages";
import { evaluateMemory } from "./memory";
import { evaluateMultiHop } from "./multi-hop";
import { evaluatePrompts } from "./prompts";
import { evaluateScans } from "./scans";
import { evaluateSpeech } from "./speech";
import { evaluateTables } from "./tables";
import { evaluateTools } from "./tools";
import { evaluateUnderstanding } from "./understanding";

function whole(given: string): number {
  if (!/^\d+$/.test(given)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(given);
}

/** `npm run eval`: measures the product's own code, with local models. Only `answers`, `exchanges` and `tables` use a chat model. */
export async function main(root: string, args: string[]): Promise<never> {
  if (["answers", "exchanges", "tables"].includes(args[0] ?? "")) loadEnvFile(".env", process.env);
  else process.env.MODEL_PROVIDER = "none";
  Object.assign(process.env, {
    FOOTNOTE_PACKAGE_DIR: root,
    DATABASE_URL: "",
    SUPABASE_DB_URL: "",
  });
  const path = (given: string): string => resolve(process.env.INIT_CWD ?? ".", given);
  const program = new Command("npm run eval --");
  program
    .command("documents")
    .description("retrieval and verdicts")
    .argument("<folder>", "holds questions.jsonl and pdfs/", path)
    .option("--parts", "also show what each part of the ranking adds")
    .action(evaluateDocuments);
  program
    .command("answers")
    .description("whole answers by the chat model that the environment configures; it goes on where it stopped")
    .argument("<folder>", "holds questions.jsonl and pdfs/", path)
    .option("--answerable <count>", "how many questions with an answer", whole, 24)
    .option("--unanswerable <count>", "how many with none", whole, 8)
    .option("--out <folder>", "for results and transcripts; by default one for this model and code, in the cache", path)
    .option("--evidence", "with no model: how often the evidence page is in the prompt, over all questions")
    .option("--window <tokens>", "with --evidence, the window to pack for", whole, 8_192)
    .option("--speed <tokens>", "with --evidence, how many tokens a second the model is taken to read", whole)
    .option("--misses", "with --evidence, list the questions whose page was not sent")
    .action((folder, options) => (options.evidence ? evaluateEvidence : evaluateAnswers)(folder, options));
  program
    .command("speech")
    .description("word errors, times and cost of transcription")
    .argument(
      "<folder>",
      "where Debian's asterisk-core-sounds-{en,es,fr,ru}{,-wav} and asterisk-moh-opsound-wav are unpacked",
      path,
    )
    .option("--only <pattern>", "only the rows whose names match")
    .action(evaluateSpeech);
  program
    .command("multi-hop")
    .description("questions that need two paragraphs")
    .argument("<file>", "JSON: {paragraphs: {title: text}, questions: [{question, titles}]}", path)
    .option("--misses", "list the questions that lack one")
    .action(evaluateMultiHop);
  program
    .command("languages")
    .description("retrieval and verdicts in other languages, and between each and English; needs Chromium and fonts")
    .argument("<folder>", "holds en.json, de.json and so on: {paragraphs, questions: [{question, paragraph}]}", path)
    .option("--every <count>", "ask only one question in so many", whole, 1)
    .option("--calibrate", "fit the evaluator's weights for the multilingual models instead, and print them")
    .action(evaluateLanguages);
  program
    .command("centre")
    .description("fit the point from which multilingual vectors are measured again, and write it into lib")
    .action(fitCentre);
  program
    .command("conversations")
    .description("evidence in the prompt for a conversation's last turn")
    .argument("<file>", "JSON lines: {collection, conversation: [{role, text}], passages}", path)
    .option("--window <tokens>", "the window to pack for", whole, 8_192)
    .option("--misses", "list the turns with no reference passage")
    .action(evaluateConversations);
  program
    .command("prompts")
    .description("whether a web search is offered, with no help from a chat model")
    .argument("<file>", "JSON lines: {source, text, expect}", path)
    .option("--misses", "list those routed wrongly")
    .action(evaluatePrompts);
  program
    .command("formats")
    .description("what is read from files of other formats than PDF")
    .argument("<folder>", "holds expected.json and its files", path)
    .action(evaluateFormats);
  program
    .command("forms")
    .description("what is read from PDFs of unusual make")
    .argument("<folder>", "holds expected.json and its PDFs", path)
    .action(evaluateForms);
  program
    .command("scans")
    .description("OCR's character accuracy")
    .argument("<folder>", "holds PDFs, each with its text in a .txt of the same name", path)
    .option("--text", "print what was read")
    .action(evaluateScans);
  program
    .command("indexing")
    .description("time and memory to index and search a PDF")
    .argument("<pdf>", "repeated or cut to length", path)
    .option("--pages <count>", "its length", Number, 300)
    .action(measureIndexing);
  program
    .command("routing")
    .description("the local classifier of messages, on its held-out set")
    .option("--folds", "cross-validate on the training set instead")
    .option("--misses", "with --folds, list the misses")
    .option("--train", "fit the weights again, and write them into lib")
    .action(evaluateClassifier);
  program
    .command("understanding")
    .description("what is made of held-out messages in ten other languages")
    .action(evaluateUnderstanding);
  program
    .command("train-requests")
    .description("fit the models of requests to remember, wishes and subjects again, and write them into lib")
    .action(trainRequests);
  program
    .command("train-figures")
    .description("fit what tells a question about a figure again, and write it into lib")
    .action(trainFigures);
  program
    .command("tools")
    .description("which of a hundred tools a message is offered")
    .option("--misses", "list the misses in the tuning sets")
    .action(evaluateTools);
  program
    .command("claims")
    .description("the check of sentences, on its own sets or on a file of claims")
    .argument("[file]", "JSON lines: {source, claim, passages, supported}", path)
    .option("--tuning", "leave out the held-out sets")
    .option("--misses", "list the misses in the file, or in the tuning sets")
    .option("--train", "fit what tells advice from claims outside English, and score nothing")
    .action(evaluateClaims);
  program
    .command("memory")
    .description("recall of messages, beside BM25 and mem0, and its speed")
    .argument("<folder>", "holds conversations as import JSON, each with its questions", path)
    .option("--no-mem0", "leave out mem0, which needs Python")
    .option("--messages <count>", "how many to search among for speed; 0 skips that", Number, 20_000)
    .option("--categories", "also show each kind of question")
    .option("--keep <folder>", "keep the database there, so that a second run need not index again", path)
    .option("--fit", "instead, fit the weights of a message's score, cross-validate them, and write them into lib")
    .action(evaluateMemory);
  program
    .command("keeper")
    .description("extraction by rules, and telling paraphrases from near misses")
    .option("--tuning", "leave out the held-out sets")
    .option("--misses", "list the misses in the tuning sets")
    .action(evaluateKeeper);
  program
    .command("train-extraction")
    .description("fit the classifiers of stances, lasting facts and revisions again, and write them into lib")
    .option("--folds", "cross-validate them too")
    .action(trainExtraction);
  program
    .command("exchanges")
    .description("whether memory ends up right, with the chat model that the environment configures, or with none")
    .option("--held-out", "score the held-out set, and not the tuning set")
    .option("--misses", "list the misses in the tuning set")
    .option("--out <file>", "keep the results there, and go on from those that it has", path)
    .action(evaluateExchanges);
  program
    .command("tables")
    .description("questions over a generated sheet, with the chat model that the environment configures, or with none")
    .option("--rows <count>", "in the sheet", whole, 100_000)
    .action(evaluateTables);
  program
    .command("import")
    .description("time and memory to import and export a large history")
    .option("--gigabytes <size>", "of the ZIP", Number, 1)
    .action(measureImport);
  program
    .command("chat")
    .description("opening, typing and searching in Chromium, with a long history")
    .option("--messages <count>", "in the long thread; an even number", Number, 1_000)
    .option("--threads <count>", "in the list, of ten messages each", Number, 5_000)
    .action(measureChat);
  program
    .command("integrations")
    .description("the MCP server's recall and remember, and a webhook's acknowledgement")
    .option("--memories <count>", "stored beforehand", Number, 1_000)
    .action(measureIntegrations);
  try {
    await program.parseAsync(args, { from: "user" });
    return process.exit(0);
  } catch (error) {
    console.error(messageOf(error));
    return process.exit(1);
  }
}
