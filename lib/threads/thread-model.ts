import type { Transaction } from "@/lib/db/client";
import type { ChatModel, ModelChoice } from "@/lib/models/chat-model";
import { defaultChoice, providerFor } from "@/lib/models/choose";
import { BUILTIN_SERVER, isNearby, type ModelServer, modelServers, serverId, serverNamed } from "@/lib/models/servers";
import { settings } from "@/lib/settings";

/** Where a thread's history has been sent, or may be by the person's own choice. */
export type Destination = { provider: string; id: string; server?: string; local?: boolean };

export interface ThreadModel {
  /** Null follows the default. */
  model: ModelChoice | null;
  sentTo: Destination | null;
}

export const destinationOf = ({ server, id, profile }: ChatModel): Destination => ({
  provider: server.name,
  id,
  server: serverId(server),
  local: profile.local,
});

const MAKERS = ["groq", "anthropic", "gemini", "azure"];
/** Until a model of the server has said which it is. */
const seemsLocal = (server: ModelServer): boolean => !MAKERS.includes(server.protocol) && isNearby(server);

/** The providers that count as local where only a name is known. */
export const localProviders = (): string[] => [
  "builtin",
  "ollama",
  ...modelServers().flatMap((server) => (seemsLocal(server) ? server.name : [])),
];

/** What choosing a model, or the default, consents to. */
export function chosenDestination(choice: ModelChoice | null): Destination | null {
  const server = serverNamed(providerFor(choice) ?? "");
  return server
    ? {
        provider: server.name,
        id: (choice ?? defaultChoice())?.id ?? "",
        server: serverId(server),
        local: seemsLocal(server),
      }
    : null;
}

/** The choice that holds for a thread. It stays with its server when the default moves, and asks if that server's address has. */
export function choiceOf({ model, sentTo }: ThreadModel): ModelChoice | null {
  if (!sentTo || (model && model.provider !== sentTo.provider)) return model;
  // Nothing leaves this machine under either.
  if (!model && /^(none|builtin)$/.test(settings().MODEL_PROVIDER ?? "")) return null;
  const { provider, id, server } = sentTo;
  const current = serverNamed(provider);
  if (server && current && server !== serverId(current)) return { ...(model ?? { provider, id }), moved: true };
  return model ?? ((providerFor(null) ?? "ollama") === provider ? null : { provider, id });
}

export async function readChoice(tx: Transaction, threadId: string): Promise<ModelChoice | null | undefined> {
  const [thread] = await tx<ThreadModel[]>`select model, sent_to from threads where id = ${threadId}`;
  return thread && choiceOf(thread);
}

export async function storeDestination(tx: Transaction, threadId: string, destination: Destination): Promise<void> {
  await tx`update threads set sent_to = ${tx.json(destination)} where id = ${threadId}`;
}

/**
 * Gives threads that know only their provider the address that it has now, and says whether that is local. Resolves to
 * those that were found to be. Needs the server's role.
 */
export async function completeDestinations(tx: Transaction): Promise<string[]> {
  const servers = [...modelServers(), BUILTIN_SERVER];
  const ids = Object.fromEntries(servers.map((server) => [server.name, serverId(server)]));
  await tx`
    update threads set sent_to = sent_to || jsonb_build_object('server', coalesce(${tx.json(ids)}::jsonb->>(sent_to->>'provider'), 'unknown'))
    where not sent_to ? 'server'`;
  const completed = await tx<{ id: string; local: boolean }[]>`
    update threads set sent_to = sent_to || jsonb_build_object('local', ${tx.json(localProviders())}::jsonb ? (sent_to->>'provider'))
    where not sent_to ? 'local' returning id, (sent_to->>'local')::boolean as local`;
  return completed.flatMap(({ id, local }) => (local ? id : []));
}
