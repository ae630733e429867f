import type { ModelServer } from "../servers";
import { anthropic } from "./anthropic";
import { azure } from "./azure";
import { gemini } from "./gemini";
import { groq } from "./groq";
import { ollama } from "./ollama";
import { openAiCompatible } from "./openai-compatible";
import type { Provider } from "./provider";

const PROVIDERS = { groq, azure, openai: openAiCompatible, anthropic, gemini, ollama };

export function providerOf({ protocol }: ModelServer): Provider {
  if (protocol === "builtin") throw new Error("The built-in model has no server to ask.");
  return PROVIDERS[protocol];
}
