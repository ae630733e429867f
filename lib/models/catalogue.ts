import { settings } from "@/lib/settings";
import { builtinModel } from "./builtin/builtin-model";
import { isUsable } from "./choose";
import { diagnose } from "./failures";
import { providerOf } from "./providers/providers";
import { type ModelServer, modelServers } from "./servers";

export interface Offer {
  provider: string;
  models: string[];
  /** Why the provider could not be asked. */
  error?: string;
}

async function offerOf(server: ModelServer): Promise<Offer[]> {
  const provider = server.name;
  try {
    return [{ provider, models: await providerOf(server).list(server) }];
  } catch (error) {
    const { OLLAMA_HOST, MODEL_PROVIDER } = settings();
    const onlyHopedFor = provider === "ollama" && !OLLAMA_HOST && !MODEL_PROVIDER;
    return onlyHopedFor ? [] : [{ provider, models: [], error: diagnose(server, error).error.message }];
  }
}

/** Asks every provider that is set up which chat models it has now. Quote mode is always on offer. */
export async function listOffers(): Promise<Offer[]> {
  const usable = modelServers().filter(({ name }) => isUsable(name));
  const served = await Promise.all(usable.map(offerOf));
  const builtin = isUsable("builtin") ? builtinModel() : undefined;
  return [
    ...served.flat(),
    ...(builtin ? [{ provider: "builtin", models: [builtin.id] }] : []),
    { provider: "none", models: [""] },
  ];
}
