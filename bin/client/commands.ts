import { type Command, InvalidArgumentError } from "commander";
import { finishing, withApi } from "./action";
import { Api, type GlobalOptions } from "./api";
import { doctor } from "./doctor";
import { addKeys, addMemories, addProfiles, addThreads } from "./records";
import { ask, chat } from "./talk";
import { exportTo, importFile } from "./transfer";

function address(text: string): string {
  if (!/^https?:\/\/\S+$/.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError("It must start with http:// or https://.");
  return text;
}

/** The commands that talk to a server. `load` brings in a program that the others need not carry. */
export function addClientCommands(program: Command, load: (name: string) => Promise<unknown>): void {
  const command = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option(
        "--url <address>",
        "a server other than this machine's (FOOTNOTE_URL); its key goes in FOOTNOTE_API_KEY",
        address,
      )
      .option("--profile <name or id>", "whom to act as, in local mode (FOOTNOTE_PROFILE)")
      .option("--json", "print JSON");
  const talking = (name: string, description: string): Command =>
    command(name, description)
      .option("--file, --pdf <file>", "attach a file; can be repeated", (file: string, others: string[] = []) => [
        ...others,
        file,
      ])
      .option("--thread <id>", "go on with a thread")
      .option("-c, --continue", "go on with the latest thread");

  talking("chat", "talk, in a thread that is kept").action(withApi(chat));
  talking("ask", "ask one question; what is piped in is added to it")
    .argument("[question...]")
    .option("--search", "approve a web search, if one is asked for")
    .option("--fetch", "approve fetching the web addresses in the question")
    .option("--check", "check the text’s sentences against the documents, and do not answer it")
    .action(withApi(ask));
  addThreads(command("threads", "list, show and delete threads"));
  addProfiles(command("profiles", "list, add and choose profiles"));
  addMemories(command("memories", "list, add, search and forget memories"));
  addKeys(command("keys", "list, create and revoke API keys"));
  command("import", "import a ChatGPT or Claude export, or an archive").argument("<file>").action(withApi(importFile));
  command("export", "export the profile as a ZIP")
    .argument("[file]", "or - for standard output")
    .option("--force", "replace the file")
    .action(withApi(exportTo));
  command("doctor", "check the database, models, search and MCP servers; it makes one test search").action(
    (options: GlobalOptions) => finishing(options, () => doctor(() => new Api(options), options)),
  );
  command("mcp", "serve memory and documents to an MCP client, over stdio").action(
    withApi(async (api) => ((await load("mcp")) as typeof import("./mcp")).serveMcp(api)),
  );
}
