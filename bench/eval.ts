import { resolve } from "node:path";
import { Command } from "commander";
import { messageOf } from "@/lib/errors";
import { evaluateClaims } from "./claims";
import { evaluateDocuments } from "./documents";
import { evaluateForms } from "./forms";
import { measureIndexing } from "./indexing";
import { evaluateRouting } from "./routing";

/** `npm run eval`: measures the product's own code, with local models and no chat model. */
export async function main(root: string, args: string[]): Promise<never> {
  Object.assign(process.env, {
    FOOTNOTE_PACKAGE_DIR: root,
    MODEL_PROVIDER: "none",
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
    .command("forms")
    .description("text extraction")
    .argument("<folder>", "holds expected.json and its PDFs", path)
    .action(evaluateForms);
  program
    .command("indexing")
    .description("time and memory to index and search a PDF")
    .argument("<pdf>", "repeated or cut to length", path)
    .option("--pages <count>", "its length", Number, 300)
    .action(measureIndexing);
  program
    .command("routing")
    .description("the gate's local signals")
    .option("--misses", "list the misses in the tuning set")
    .action(evaluateRouting);
  program
    .command("claims")
    .description("the check of cited sentences")
    .option("--misses", "list the misses in the tuning set")
    .action(evaluateClaims);
  try {
    await program.parseAsync(args, { from: "user" });
    return process.exit(0);
  } catch (error) {
    console.error(messageOf(error));
    return process.exit(1);
  }
}
