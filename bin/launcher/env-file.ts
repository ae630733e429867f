import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { decodeSettingsFile } from "@/lib/decoding";

/** Adds a file's settings to an environment. What is already set there wins. */
export function loadEnvFile(path: string, environment: Record<string, string | undefined>): void {
  if (!existsSync(path)) return;
  const text = decodeSettingsFile(path, readFileSync(path)).replace(/\r\n?/g, "\n");
  for (const [name, value] of Object.entries(parseEnv(text))) environment[name] ??= value;
}
