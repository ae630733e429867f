import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, Command, Option } from "commander";
import { DEFAULT_MODELS } from "@/lib/models/local/default-models";
import { addClientCommands } from "./client/commands";
import { EXIT, safe } from "./client/terminal";
import { loadEnvFile } from "./launcher/env-file";
import { preflight } from "./launcher/preflight";
import { serve } from "./launcher/serve";

const packageDir = join(import.meta.dirname, "..");
const { version, description } = JSON.parse(readFileSync(join(packageDir, "package.json"), "utf8"));

/** These are programs of their own, so that the launcher does not carry the whole library. */
const load = (name: string) => import(new URL(`${name}.js`, import.meta.url).href);

export const program: Command = new Command("footnote")
  .description(description)
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ writeErr: (text) => process.stderr.write(safe(text)) })
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage));
program.hook("preAction", () => {
  loadEnvFile(".env", process.env);
  process.env.FOOTNOTE_PACKAGE_DIR = packageDir;
});
program
  .command("serve")
  .description("start Footnote, with settings from the environment and from .env in this folder")
  .addOption(new Option("--dev", "reload on change; needs a checkout").hideHelp())
  .action(serve);
program
  .command("web")
  .description("serve only the pages and the API, on a Postgres that others share")
  .action(() => serve({ only: "web" }));
program
  .command("worker")
  .description("do only the background jobs, on a Postgres that others share")
  .action(() => serve({ only: "worker" }));
program
  .command("backup")
  .description("write the whole database to a file, whether or not Footnote is running")
  .argument("[file]", "by default footnote-backup-<time>.zip, in this folder")
  .action(async (path?: string) => {
    const { backupCommand }: typeof import("./backup") = await load("backup");
    await backupCommand(path);
  });
program
  .command("restore")
  .description("put a backup into the embedded database, or into the empty Postgres at DATABASE_URL")
  .argument("<file>")
  .option("--replace", "set the embedded database that is there aside, among the backups")
  .action(async (path: string, options: { replace?: boolean }) => {
    const { restoreCommand }: typeof import("./backup") = await load("backup");
    await restoreCommand(path, options);
  });
program
  .command("export-models")
  .description("make each default local model that does not download, from its publisher's weights; needs Python")
  .addArgument(new Argument("[models...]", "only these").choices(Object.keys(DEFAULT_MODELS)))
  .action(async (tasks: string[]) => {
    const { exportModels }: typeof import("./export-models") = await load("export-models");
    await exportModels(tasks);
  });
addClientCommands(program, load);
program
  .command("replay")
  .description("store a scenario's memories in a scratch space, run its query, and print the ranking with its terms")
  .argument("<scenario.json>", `such as ${join(packageDir, "examples", "support-desk.json")}`)
  .option("--out <file>", "also write the result there: as JSON if the name ends in .json")
  .action(async (path: string, options: { out?: string }) => {
    const { replayFile }: typeof import("./replay") = await load("replay");
    await replayFile(path, options);
  });
program
  .command("link-profile")
  .description("give a local profile to the account that signs in with an address")
  .argument("<email>")
  .option("--profile <name or id>", "needed where there are several profiles")
  .action(async (email: string, options: { profile?: string }) => {
    const { linkProfile }: typeof import("./link-profile") = await load("link-profile");
    await linkProfile(email, options);
  });
const servers = program.command("mcp-server").description("serve a bundled MCP server to another client, over stdio");
servers
  .command("expenses")
  .description("keep a profile's expenses, in Footnote's database")
  .option("--profile <name or id>", "whose expenses; needed where there are several profiles")
  .action(async (options: { profile?: string }) => {
    const server: typeof import("@/mcp-servers/expenses/main") = await load("expenses");
    await server.serve(options);
  });
servers
  .command("manim")
  .description("render Manim scenes, in a sandbox")
  .action(async () => {
    const server: typeof import("@/mcp-servers/manim/main") = await load("manim");
    await server.serve();
  });
// Lets `npm start` report a problem before a build of a minute or two, and not after it.
program.command("preflight", { hidden: true }).action(preflight);
