import { spread } from "@/lib/lists";
import { DEFAULT_MODELS } from "@/lib/models/local/default-models";
import { localModel } from "@/lib/models/local/local-model";
import { withProgress } from "../workbench";
import { readLanguages } from "./messages";
import { store } from "./training";

const EACH_LANGUAGE = 300;

/** The mean of the multilingual embedder's own vectors. A new one needs a new name for the vectors that are stored. */
export async function fitCentre(): Promise<void> {
  const { name } = DEFAULT_MODELS["embed-multilingual"];
  const model = localModel({ task: "embed", candidates: [name], multilingual: true });
  const batches = await withProgress("Embedding", [...readLanguages().values()], async (messages) => {
    const texts = spread(messages, EACH_LANGUAGE).map(({ text }) => text);
    return (await model.run({ type: "embed", texts })).vectors ?? [];
  });
  const vectors = batches.flat();
  const mean = (at: number): number => vectors.reduce((sum, vector) => sum + (vector[at] ?? 0), 0) / vectors.length;
  const centre = vectors[0]?.map((_, at) => Number(mean(at).toFixed(4)));
  store("models/local/centre.weights.json", { model: name, centre });
}
