import { cosineSimilarity, embedMany } from "ai";
import { LRUCache } from "lru-cache";
import type { Actor } from "@/lib/db/client";
import { logError } from "@/lib/errors";
import { languageOf } from "@/lib/language/detect";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { clip } from "@/lib/text";
import { logged, type Usage } from "./call-log";
import centring from "./local/centre.weights.json";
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

/** Stands for a language wherever the multilingual model is wanted, whatever the text's own. */
export const ANY_LANGUAGE = "mul";

/** The English model finds any two texts of another language this much alike, in Latin letters and in others. */
const STAND_IN_FLOOR = { latin: 0.25, other: 0.55 };

interface Embedder {
  provider: keyof typeof DEFAULT_NAMES;
  name: string;
  /** The name under which its vectors are stored. */
  model: string;
}

const MULTILINGUAL: Embedder = {
  provider: "builtin",
  name: DEFAULT_MODELS["embed-multilingual"].name,
  model: `builtin:${DEFAULT_MODELS["embed-multilingual"].name}+centred`,
};

function chosen(): Embedder | undefined {
  const { EMBEDDING_PROVIDER: provider, EMBEDDING_MODEL, AZURE_OPENAI_EMBEDDING_DEPLOYMENT } = settings();
  if (provider === "none") return undefined;
  const deployment = provider === "azure" ? AZURE_OPENAI_EMBEDDING_DEPLOYMENT : undefined;
  const name = deployment ?? EMBEDDING_MODEL ?? DEFAULT_NAMES[provider];
  // Vectors that are stored under this family's bare name were made with no prefix, and so are made again.
  return { provider, name, model: `${provider}:${name}${EMBEDDING_GEMMA.test(name) ? "+prefix" : ""}` };
}

/** The name under which new vectors are stored, or undefined when search is lexical by choice. By default it is for English. */
export const embeddingModel = (): string | undefined => chosen()?.model;

/** The same for other languages. Undefined if a setting names an embedder, which then serves them all. */
export function multilingualModel(): string | undefined {
  const { EMBEDDING_PROVIDER, EMBEDDING_MODEL } = settings();
  return EMBEDDING_PROVIDER === "builtin" && !EMBEDDING_MODEL ? MULTILINGUAL.model : undefined;
}

const local = (embedder: Embedder): LocalModel =>
  localModel({ task: "embed", candidates: [embedder.name], multilingual: embedder === MULTILINGUAL || undefined });

export function loadLocalEmbedder(): void {
  const choice = chosen();
  if (choice?.provider === "builtin" && !local(choice).status) local(choice).load();
}

/** Its vocabulary takes seconds to read, and far longer on busy cores. */
const MULTILINGUAL_WAIT_MS = 30_000;

/** Fetches and loads the multilingual model, if that has not been done. A person's request does not wait for a download. */
export async function multilingualReady(): Promise<boolean> {
  const model = multilingualModel() ? local(MULTILINGUAL) : undefined;
  return model?.ready(model.isOnDisk ? MULTILINGUAL_WAIT_MS : undefined) ?? false;
}

/** Whether it could not be had when it was last tried. */
export const multilingualFailed = (): boolean => local(MULTILINGUAL).status?.state === "failed";

/**
 * All of the multilingual model's vectors lie close to one point. Measured from there, they match better across
 * languages, and their cosines have the range that the English model's have.
 */
function centred(vector: number[]): number[] {
  const moved = vector.map((value, at) => value - (centring.centre[at] ?? 0));
  const length = Math.hypot(...moved) || 1;
  return moved.map((value) => value / length);
}

async function compute(embedder: Embedder, texts: string[], use: Use): Promise<{ vectors: number[][]; usage?: Usage }> {
  const { provider, name } = embedder;
  const prefix = PREFIXES.find(([family]) => family.test(name))?.[1][use] ?? "";
  const values = texts.map((text) => prefix + text);
  if (provider === "builtin") {
    const { vectors = [] } = await local(embedder).run({ type: "embed", texts: values });
    return { vectors: embedder === MULTILINGUAL ? vectors.map(centred) : vectors };
  }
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

async function floorOf(embedder: Embedder): Promise<number> {
  const floors = singleton("embedding floors", () => new Map<string, number>());
  const known = floors.get(embedder.model);
  if (known !== undefined) return known;
  const { vectors } = await compute(embedder, UNRELATED, "text");
  const cosines = vectors.flatMap((a, index) => vectors.slice(index + 1).map((b) => cosineSimilarity(a, b)));
  const floor = Math.max(0, cosines.reduce((sum, cosine) => sum + cosine) / cosines.length);
  floors.set(embedder.model, floor);
  return floor;
}

/**
 * With the model for a language, or with the English one while that cannot be had. Undefined when there is no embedder,
 * or it is not available now: search is then lexical, and vectors are filled in later.
 */
export async function embed(actor: Actor, texts: string[], use: Use, language = "en"): Promise<Embeddings | undefined> {
  const wantsOther = language !== "en" && multilingualModel() !== undefined;
  const embedder = wantsOther && (await multilingualReady()) ? MULTILINGUAL : chosen();
  if (!embedder || (embedder.provider === "builtin" && !(await local(embedder).ready()))) return undefined;
  const { provider, name, model } = embedder;
  try {
    const script = /(?!\p{sc=Latin})\p{L}{2}/u.test(texts[0] ?? "") ? "other" : "latin";
    const floor = wantsOther && embedder !== MULTILINGUAL ? STAND_IN_FLOOR[script] : await floorOf(embedder);
    const call = { actor, purpose: `embed ${use}`, provider, model: name, preparatory: use === "query" };
    const { vectors } = await logged(call, () => compute(embedder, texts, use));
    return { model, vectors, floor };
  } catch (error) {
    logError("embedding", error);
    return undefined;
  }
}

/** Recall and retrieval search with the same words at the same time, so a query's vector is kept for a moment. */
export function embedQuery(
  actor: Actor,
  query: string,
  language: string = languageOf(query),
): Promise<Embeddings | undefined> {
  const recent = singleton(
    "query vectors",
    () => new LRUCache<string, Promise<Embeddings | undefined>>({ max: 50, ttl: 2_000, ttlAutopurge: true }),
  );
  const text = clip(query, 2_000);
  const key = `${actor.profileId} ${language === "en" || !multilingualModel()} ${text}`;
  const pending = recent.get(key) ?? embed(actor, [text], "query", language);
  recent.set(key, pending, { noUpdateTTL: true });
  return pending;
}

/** The language whose model compares texts of these: the English one knows no other. */
export const commonLanguage = (...languages: string[]): string =>
  languages.find((language) => language !== "en") ?? "en";

/** A cosine on a scale that all embedders roughly share: 0 for unrelated texts, 1 for the same text. */
export function similarityOf(cosine: number, { floor }: Pick<Embeddings, "floor">): number {
  return Math.min(1, Math.max(0, (cosine - floor) / (1 - floor || 1)));
}

/** For what was fitted to one model's vectors. Undefined while another is in use. */
export async function queryVectorBy(model: string, actor: Actor, text: string): Promise<number[] | undefined> {
  if (model === embeddingModel()) return (await embedQuery(actor, text, "en"))?.vectors[0];
  if (model !== multilingualModel() || !(await multilingualReady())) return undefined;
  return (await embedQuery(actor, text, ANY_LANGUAGE))?.vectors[0];
}
