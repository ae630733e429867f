import { cosineSimilarity, embedMany } from "ai";
import { LRUCache } from "lru-cache";
import type { Actor } from "@/lib/db/client";
import { logError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { clip } from "@/lib/text";
import { logged, type Usage } from "./call-log";
import { DEFAULT_MODELS } from "./local/default-models";
import { type LocalModel, localModel } from "./local/local-model";
import { providerOf } from "./providers/providers";
import { withRetries } from "./retry";
import { serverNamed } from "./servers";

export interface Embeddings {
  /** Stored with every vector, since vectors of different models cannot be compared. */
  model: string;
  vectors: number[][];
  /** The cosine that this model gives to texts with nothing in common. */
  floor: number;
}

/** `query` is what someone is waiting to search with. `text` is what gets searched. */
type Use = "query" | "text";

const DEFAULT_NAMES = {
  builtin: DEFAULT_MODELS.embed.name,
  ollama: "nomic-embed-text",
  openai: "text-embedding-3-small",
  azure: "",
};

const EMBEDDING_GEMMA = /embedding-?gemma/i;

/** Some families were trained with a prefix that tells a query from a text. */
const PREFIXES: [RegExp, Record<Use, string>][] = [
  [/\be5-/i, { query: "query: ", text: "passage: " }],
  [EMBEDDING_GEMMA, { query: "task: search result | query: ", text: "title: none | text: " }],
  [/nomic-embed/i, { query: "search_query: ", text: "search_document: " }],
  [
    /bge-.*-en|mxbai-embed-large|arctic-embed/i,
    { query: "Represent this sentence for searching relevant passages: ", text: "" },
  ],
];

const UNRELATED = [
  "How long should lentils simmer?",
  "The tenant pays the deposit before the lease begins.",
  "Glaciers carved these valleys during the last ice age.",
  "Restart the router if the status light keeps blinking.",
  "Her second symphony was first performed in Vienna.",
];

function chosen(): { provider: keyof typeof DEFAULT_NAMES; name: string } | undefined {
  const { EMBEDDING_PROVIDER: provider, EMBEDDING_MODEL, AZURE_OPENAI_EMBEDDING_DEPLOYMENT } = settings();
  if (provider === "none") return undefined;
  const deployment = provider === "azure" ? AZURE_OPENAI_EMBEDDING_DEPLOYMENT : undefined;
  return { provider, name: deployment ?? EMBEDDING_MODEL ?? DEFAULT_NAMES[provider] };
}

/** The name under which new vectors are stored, or undefined when search is lexical by choice. */
export function embeddingModel(): string | undefined {
  const choice = chosen();
  // Vectors that are stored under this family's bare name were made with no prefix, and so are made again.
  return choice && `${choice.provider}:${choice.name}${EMBEDDING_GEMMA.test(choice.name) ? "+prefix" : ""}`;
}

const local = (name: string): LocalModel => localModel({ task: "embed", candidates: [name] });

export function loadLocalEmbedder(): void {
  const choice = chosen();
  if (choice?.provider === "builtin" && !local(choice.name).status) local(choice.name).load();
}

async function compute(
  { provider, name }: NonNullable<ReturnType<typeof chosen>>,
  texts: string[],
  use: Use,
): Promise<{ vectors: number[][]; usage?: Usage }> {
  const prefix = PREFIXES.find(([family]) => family.test(name))?.[1][use] ?? "";
  const values = texts.map((text) => prefix + text);
  if (provider === "builtin")
    return { vectors: (await local(name).run({ type: "embed", texts: values })).vectors ?? [] };
  const server = serverNamed(provider);
  const model = server && providerOf(server).embedder?.(server, name);
  if (!model) throw new Error(`${provider} has no embedding models at its address.`);
  const { embeddings, usage } = await withRetries(server, { patienceSeconds: use === "query" ? 1 : 30 }, () =>
    embedMany({
      model,
      values,
      maxRetries: 0,
      abortSignal: AbortSignal.timeout(use === "query" ? 10_000 : 120_000),
    }),
  );
  return { vectors: embeddings, usage: { inputTokens: usage.tokens } };
}

/** Undefined when there is no embedder, or it is not available now: search is then lexical, and vectors are filled in later. */
export async function embed(actor: Actor, texts: string[], use: Use): Promise<Embeddings | undefined> {
  const choice = chosen();
  const model = embeddingModel();
  if (!choice || !model || (choice.provider === "builtin" && !(await local(choice.name).ready()))) return undefined;
  const known = singleton("embedding floor", (): { floor?: number } => ({}));
  try {
    if (known.floor === undefined) {
      const { vectors } = await compute(choice, UNRELATED, "text");
      const cosines = vectors.flatMap((a, index) => vectors.slice(index + 1).map((b) => cosineSimilarity(a, b)));
      known.floor = Math.max(0, cosines.reduce((sum, cosine) => sum + cosine) / cosines.length);
    }
    const call = {
      actor,
      purpose: `embed ${use}`,
      provider: choice.provider,
      model: choice.name,
      preparatory: use === "query",
    };
    const { vectors } = await logged(call, () => compute(choice, texts, use));
    return { model, vectors, floor: known.floor };
  } catch (error) {
    logError("embedding", error);
    return undefined;
  }
}

/** Recall and retrieval search with the same words at the same time, so a query's vector is kept for a moment. */
export function embedQuery(actor: Actor, query: string): Promise<Embeddings | undefined> {
  const recent = singleton(
    "query vectors",
    () => new LRUCache<string, Promise<Embeddings | undefined>>({ max: 50, ttl: 2_000, ttlAutopurge: true }),
  );
  const text = clip(query, 2_000);
  const key = `${actor.profileId} ${text}`;
  const pending = recent.get(key) ?? embed(actor, [text], "query");
  recent.set(key, pending, { noUpdateTTL: true });
  return pending;
}

/** A cosine on a scale that all embedders roughly share: 0 for unrelated texts, 1 for the same text. */
export function similarityOf(cosine: number, { floor }: Pick<Embeddings, "floor">): number {
  return Math.min(1, Math.max(0, (cosine - floor) / (1 - floor || 1)));
}

/** For what was fitted to one model's vectors. Undefined while another is in use. */
export async function queryVectorBy(model: string, actor: Actor, text: string): Promise<number[] | undefined> {
  return embeddingModel() === model ? (await embedQuery(actor, text))?.vectors[0] : undefined;
}
