import { messageOf } from "@/lib/errors";
import { program } from "./program";

try {
  await program.parseAsync();
} catch (error) {
  console.error(
    `Footnote cannot ${{ replay: "replay this", "link-profile": "link this" }[program.args[0] ?? ""] ?? "start"}: ${messageOf(error)}`,
  );
  process.exit(1);
}
