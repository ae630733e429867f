import { APICallError, type EmbeddingModelV4 } from "@ai-sdk/provider";
import { FootnoteError } from "@/lib/errors";
import type { ModelRole } from "../chat-model";
import { diagnose } from "../failures";
import type { OpenedModel, Reported } from "../profile";
import type { ModelServer } from "../servers";

/** How to talk to one kind of server. */
export interface Provider {
  /** The ids of its chat models. Throws if it cannot be reached, or refuses the key. */
  list(server: ModelServer): Promise<string[]>;
  /** The named model, or the one to use when none is named. */
  open(server: ModelServer, name: string | undefined): Promise<OpenedModel>;
  defaults?: Record<ModelRole, string>;
  embedder?(server: ModelServer, name: string): EmbeddingModelV4;
}

export interface ListedModel extends Reported {
  id: string;
  aliases?: string[];
}

const NOT_FOR_CHAT = /embed|whisper|tts|audio|image|dall-e|moderation|rerank|guard|orpheus|transcribe|realtime/i;

export const forChat = (listed: ListedModel[]): string[] =>
  listed.map(({ id }) => id).filter((id) => !NOT_FOR_CHAT.test(id));

/** Settles which model is meant, and what its server's list says of it. */
export async function findListed(
  server: ModelServer,
  name: string | undefined,
  listing: Promise<ListedModel[]>,
): Promise<Pick<OpenedModel, "server" | "id" | "listed" | "warning" | "reported">> {
  let models: ListedModel[];
  try {
    models = await listing;
  } catch (error) {
    if (!name) throw error;
    // A server that has no list of models may still answer. One that is away, or refuses the key, will not.
    const hopeless =
      APICallError.isInstance(error) &&
      ((error.statusCode ?? 401) === 401 || error.responseBody?.includes("API_KEY_INVALID"));
    return { server, id: name, reported: {}, warning: hopeless ? diagnose(server, error).error.message : undefined };
  }
  const offered = forChat(models);
  // A server of one's own offers a few models. Among a hosted service's many, the first is an arbitrary bill.
  const id = name ?? (offered.length <= 5 ? offered[0] : undefined);
  if (!id) {
    const examples = offered.length ? ` It offers ${offered.slice(0, 4).join(", ")} and others.` : "";
    throw new FootnoteError(
      "model_unavailable",
      `Choose the model that ${server.label.replace(/^The /, "the ")} should use, or make one the default in Settings.${examples}`,
    );
  }
  const own = models.find((model) => model.id === id || model.aliases?.includes(id));
  const warning = own ? undefined : `${server.label} does not list ${id}. Choose another model.`;
  return { server, id, listed: Boolean(own), warning, reported: own ?? {} };
}
