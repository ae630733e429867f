import { z } from "zod";
import type { Reported } from "../profile";
import type { ModelServer } from "../servers";
import { bearer, fetchJson } from "./http";

/** The servers that people run themselves say little in OpenAI's list of models, and the rest in APIs of their own. */

/** A modest graphics card's, until the model has been timed. */
export const OWN_HARDWARE = { local: true, assumedSpeed: { read: 120, write: 30 } } satisfies Reported;
/** What LM Studio gives a model that it loads on demand. */
const LM_STUDIO_WINDOW = 4_096;

const llamaProps = z.object({
  default_generation_settings: z.object({ n_ctx: z.number() }),
  total_slots: z.number().optional(),
  modalities: z.object({ vision: z.boolean() }).optional(),
  /** It takes tools whatever the chat template, but can read calls only where the template writes them. */
  chat_template_caps: z.object({ supports_tool_calls: z.boolean().optional() }).optional(),
});
const lmStudioModels = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      max_context_length: z.number(),
      loaded_instances: z.array(
        z.object({ id: z.string(), config: z.object({ context_length: z.number(), parallel: z.number().optional() }) }),
      ),
      capabilities: z.object({ vision: z.boolean() }).optional(),
    }),
  ),
});
const lmStudioOlderModels = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      type: z.string().optional(),
      max_context_length: z.number(),
      loaded_context_length: z.number().optional(),
    }),
  ),
});

export const rootOf = ({ address }: ModelServer): string => address.replace(/\/v1$/, "");

export type OwnServer = { kind: "llama.cpp" | "LM Studio"; reported: Reported } | { kind: "Ollama" };

/** Finds out which of them a server is, if any, and what it says of a model. */
export async function identify(server: ModelServer, id: string): Promise<OwnServer | undefined> {
  const ask = <Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema> | undefined> =>
    fetchJson(rootOf(server) + path, schema, { headers: bearer(server.key), signal: AbortSignal.timeout(2_000) }).catch(
      () => undefined,
    );
  const [props, studio, olderStudio, ollama] = await Promise.all([
    ask(`/props?${new URLSearchParams({ model: id, autoload: "false" })}`, llamaProps),
    ask("/api/v1/models", lmStudioModels),
    ask("/api/v0/models", lmStudioOlderModels),
    ask("/api/tags", z.object({ models: z.array(z.object({ name: z.string(), digest: z.string().min(1) })).min(1) })),
  ]);
  if (props) {
    const { default_generation_settings: slot, total_slots: slots, modalities } = props;
    const tools = props.chat_template_caps?.supports_tool_calls;
    return {
      kind: "llama.cpp",
      reported: { ...OWN_HARDWARE, window: slot.n_ctx || undefined, slots, tools, vision: modalities?.vision },
    };
  }
  const model = studio?.models.find(
    ({ key, loaded_instances }) => key === id || loaded_instances.some((each) => each.id === id),
  );
  const older = olderStudio?.data.find((each) => each.id === id);
  const largestWindow = (model ?? older)?.max_context_length;
  if (!largestWindow) return ollama && { kind: "Ollama" };
  const { config } = model?.loaded_instances.find((each) => each.id === id) ?? model?.loaded_instances[0] ?? {};
  const loaded = config?.context_length ?? older?.loaded_context_length;
  const sizes = loaded ? { window: loaded } : { window: Math.min(largestWindow, LM_STUDIO_WINDOW), largestWindow };
  const vision = model?.capabilities?.vision ?? older?.type === "vlm";
  return { kind: "LM Studio", reported: { ...OWN_HARDWARE, ...sizes, slots: config?.parallel ?? 1, vision } };
}
