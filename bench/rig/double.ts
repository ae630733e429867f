import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { SETTING_NAMES, settings } from "@/lib/settings";

export interface Double {
  url: string;
  /** Footnote's defaults, but with every outside address pointing here. Local models are where they were. */
  settings: Record<string, string>;
  /** How often something was asked: a purpose such as "gate", "title <tag>" or "search <query>". */
  count(what: string): Promise<number>;
  /** Sets the next answer, and the time between its words. */
  script(text: string, gapMs: number): Promise<unknown>;
  stop(): void;
}

export async function startDouble(firstTokenMs = 300): Promise<Double> {
  const { FOOTNOTE_PACKAGE_DIR, FOOTNOTE_MODELS_DIR, HF_ENDPOINT } = settings();
  const script = join(FOOTNOTE_PACKAGE_DIR, "tests", "doubles", "paced-server.js");
  const child = fork(script, [String(firstTokenMs)], { execArgv: [] });
  const url = `http://127.0.0.1:${(await once(child, "message"))[0]}`;
  const addresses = [
    "OLLAMA_HOST",
    "GROQ_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "GEMINI_BASE_URL",
    "TAVILY_BASE_URL",
    "STOCK_BASE_URL",
    "SEARXNG_URL",
  ];
  return {
    url,
    settings: {
      ...Object.fromEntries(SETTING_NAMES.map((name) => [name, addresses.includes(name) ? url : ""])),
      FOOTNOTE_MODELS_DIR,
      HF_ENDPOINT,
      FOOTNOTE_FETCH_FROM: "listed", // the double's search results name an outside host
      MODEL_PROVIDER: "openai",
      OPENAI_BASE_URL: `${url}/v1`,
    },
    count: async (what) => (await (await fetch(`${url}/counts`)).json())[what] ?? 0,
    script: (text, gapMs) => fetch(`${url}/script`, { method: "POST", body: JSON.stringify({ text, gapMs }) }),
    stop: () => void child.kill(),
  };
}

/** A message, and the answer that the double gives to it and to no other. */
export function tagged(tag: string, words = 20, gapMs = 5): { text: string; answer: string } {
  return {
    text: `Write a short poem about a lighthouse, under the heading tag-${tag}-${words}-${gapMs}`,
    answer: Array.from({ length: words }, (_, n) => `${tag}.${n}`).join(" "),
  };
}
