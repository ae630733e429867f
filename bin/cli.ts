import { messageOf } from "@/lib/errors";
import { program } from "./program";

const AIMS: Record<string, string> = {
  replay: "replay this",
  "link-profile": "link this",
  "export-models": "export the models",
  backup: "back up",
  restore: "restore this",
};

try {
  await program.parseAsync();
} catch (error) {
  console.error(`Footnote cannot ${AIMS[program.args[0] ?? ""] ?? "start"}: ${messageOf(error)}`);
  process.exit(1);
}
