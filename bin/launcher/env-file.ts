import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";

/** Notepad and PowerShell save with a byte order mark, and sometimes as UTF-16. */
function decode(bytes: Buffer): string {
  const encoding =
    bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

/** Adds a file's settings to an environment. What is already set there wins. */
export function loadEnvFile(path: string, environment: Record<string, string | undefined>): void {
  if (!existsSync(path)) return;
  for (const [name, value] of Object.entries(parseEnv(decode(readFileSync(path))))) environment[name] ??= value;
}
