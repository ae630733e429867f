import { cosineSimilarity } from "ai";
import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { commonLanguage, embed, embedQuery, similarityOf } from "@/lib/models/embedder";

/** How near in meaning a query is to each of some texts that are in no index. Undefined with no embedder. */
export async function similaritiesTo(
  actor: Actor,
  query: string,
  texts: string[],
  languageOfTexts: string,
): Promise<{ model: string; similarities: number[] } | undefined> {
  const language = commonLanguage(languageOf(query), languageOfTexts);
  const asked = await embedQuery(actor, query, language);
  const found = asked && (await embed(actor, texts, "text", language));
  // The multilingual model may have arrived between the two.
  if (!found || found.model !== asked.model) return undefined;
  const cosines = found.vectors.map((vector) => cosineSimilarity(asked.vectors[0] ?? [], vector));
  return { model: found.model, similarities: cosines.map((cosine) => similarityOf(cosine, found)) };
}
