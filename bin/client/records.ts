import type { Command } from "commander";
import { chooseProfile } from "@/lib/access/choose-profile";
import type { ApiKey } from "@/lib/access/keys";
import type { Kept } from "@/lib/memory/keeper";
import type { Memory } from "@/lib/memory/memories";
import type { Hit } from "@/lib/memory/recall/recallable";
import type { ListedThread } from "@/lib/threads/listing";
import { show, wholeNumber, withApi } from "./action";
import { type Api, rememberedProfile, rememberProfile, segment } from "./api";
import { note, print, safeJson } from "./terminal";

/** The commands that list and change what is stored. Each lists when it is given no verb. */

const day = (time: Date | null): string => String(time ?? "never").slice(0, 10);
const queryOf = (values: object): URLSearchParams =>
  new URLSearchParams(
    Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
const deleting = (list: string) =>
  withApi(async (api: Api, id: string) => {
    const reply = await api.json("DELETE", `/${list}/${segment(id)}`);
    if (api.options.json) print(safeJson(reply));
  });

export function addThreads(threads: Command): void {
  threads
    .command("list", { isDefault: true })
    .description("list them, latest first")
    .option("--search <words>", "only those with these words")
    .option("--archived", "those in the archive")
    .option("--limit <count>", "how many", wholeNumber, 50)
    .action(
      withApi(async (api, { search: q, ...rest }: { search?: string }) =>
        show(api, await api.json<{ threads: ListedThread[] }>("GET", `/threads?${queryOf({ q, ...rest })}`), (reply) =>
          reply.threads.map(({ id, updatedAt, title }) => [id, day(updatedAt), title]),
        ),
      ),
    );
  threads
    .command("show <id>")
    .description("print one as Markdown")
    .action(
      withApi(async (api, id: string) => {
        const path = `/threads/${segment(id)}`;
        print(
          api.options.json
            ? safeJson(await api.json("GET", path))
            : await (await api.request("GET", `${path}/export`)).text(),
        );
      }),
    );
  threads.command("delete <id>").description("delete one").action(deleting("threads"));
}

export function addProfiles(profiles: Command): void {
  profiles
    .command("list", { isDefault: true })
    .description("list them")
    .action(
      withApi(async (api) =>
        show(api, { profiles: await api.profiles() }, (reply) =>
          reply.profiles.map(({ id, name }) => [id, name, ...(id === rememberedProfile() ? ["in use"] : [])]),
        ),
      ),
    );
  profiles
    .command("add <name>")
    .alias("create")
    .description("create one")
    .action(
      withApi(async (api, name: string) => show(api, await api.addProfile(name), ({ id, name }) => [[id, name]])),
    );
  profiles
    .command("use <name>")
    .description("have later commands act as this one")
    .action(
      withApi(async (api, name: string) => {
        const profile = chooseProfile(await api.profiles(), name);
        rememberProfile(profile.id);
        show(api, profile, ({ id, name }) => [[id, name]]);
      }),
    );
}

export function addMemories(memories: Command): void {
  memories
    .command("list", { isDefault: true })
    .description("list the current ones")
    .option("--kind <kind>", "semantic, episodic, procedural, preference or general")
    .option("--limit <count>", "how many", wholeNumber)
    .action(
      withApi(async (api, options: object) =>
        show(api, await api.json<{ memories: Memory[] }>("GET", `/memories?${queryOf(options)}`), (reply) =>
          reply.memories.map(({ id, kind, content }) => [id, kind, content]),
        ),
      ),
    );
  memories
    .command("add <words...>")
    .description("remember something")
    .option("--kind <kind>", "general by default")
    .option("--space <id>", "share it there")
    .action(
      withApi(async (api, words: string[], { kind, space: spaceId }: { kind?: string; space?: string }) =>
        show(
          api,
          await api.json<Kept>("POST", "/memories", { content: words.join(" "), kind, spaceId }),
          ({ id, outcome }) => [[id ?? "", outcome]],
        ),
      ),
    );
  memories
    .command("search <words...>")
    .description("recall memories, messages and events")
    .option("--limit <count>", "how many", wholeNumber, 10)
    .action(
      withApi(async (api, words: string[], { limit }: { limit: number }) =>
        show(api, await api.json<{ hits: Hit[] }>("POST", "/recall", { query: words.join(" "), limit }), ({ hits }) =>
          hits.map(({ id, type, outdated, at, text }) => [
            id,
            outdated ? `outdated ${type}` : type,
            day(at),
            text.slice(0, 300),
          ]),
        ),
      ),
    );
  memories.command("forget <id>").description("forget one for good").action(deleting("memories"));
}

export function addKeys(keys: Command): void {
  keys
    .command("list", { isDefault: true })
    .description("list them, with their last use")
    .action(
      withApi(async (api) =>
        show(api, await api.json<{ keys: ApiKey[] }>("GET", "/keys"), (reply) =>
          reply.keys.map(({ id, prefix, usedAt, name }) => [id, `${prefix}…`, day(usedAt), name]),
        ),
      ),
    );
  keys
    .command("create <name>")
    .description("create one, and print it")
    .option("--space <id>", "for that space alone")
    .option("--read-only", "that changes nothing")
    .option("--days <count>", "that expires", wholeNumber)
    .action(
      withApi(
        async (
          api,
          name: string,
          { space: spaceId, readOnly, days }: { space?: string; readOnly?: boolean; days?: number },
        ) => {
          const expiresAt = days && new Date(Date.now() + days * 86_400_000);
          show(
            api,
            await api.json<{ key: string }>("POST", "/keys", { name, spaceId, readOnly, expiresAt }),
            ({ key }) => [[key]],
          );
          if (process.stdout.isTTY) note("Copy it now. It is not shown again.");
        },
      ),
    );
  keys.command("revoke <id>").description("revoke one").action(deleting("keys"));
}
