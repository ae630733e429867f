import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { KINDS, TRAITS } from "@/lib/turn/understand/classifier";
import { dataFile, readJsonLines } from "../workbench";

/** The labelled messages. `bench/data/README.md` defines the labels. */

export const messageSchema = z.object({
  text: z.string(),
  task: z.enum([...KINDS, "remember"]),
  traits: z.array(z.enum([...TRAITS, "standing"])).default([]),
  subject: z.string().optional(),
});
export type LabelledMessage = z.output<typeof messageSchema>;

/** Those for training, by language. The English file has a few in others. */
export function readLanguages(): Map<string, LabelledMessage[]> {
  const others = readdirSync(dataFile("languages")).sort();
  return new Map([
    ["en", readJsonLines(dataFile("messages-training.jsonl"), messageSchema)],
    ...others.map(
      (name) => [basename(name, ".jsonl"), readJsonLines(dataFile(`languages/${name}`), messageSchema)] as const,
    ),
  ]);
}
