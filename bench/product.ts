import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { scratchFolder } from "@/bin/scratch";
import { settings } from "@/lib/settings";
import { freePort } from "./workbench";

export interface Product {
  /** The address of its pages. */
  url: string;
  launcher: number | undefined;
  stop(): Promise<unknown>;
}

/** Starts the whole product as a person would, on an empty database. */
export async function startProduct(overrides: Record<string, string> = {}): Promise<Product> {
  const port = await freePort();
  const env = { ...process.env, PORT: String(port), FOOTNOTE_DATA_DIR: scratchFolder(), ...overrides };
  const app = spawn(process.execPath, [join(settings().FOOTNOTE_PACKAGE_DIR, "bin", "footnote.js"), "serve"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(app, "exit");
  for await (const line of app.stdout.iterator({ destroyOnReturn: false }))
    if (String(line).includes("is running")) break;
  const stop = (): Promise<unknown> => {
    app.kill();
    return exited;
  };
  return { url: `http://127.0.0.1:${port}`, launcher: app.pid, stop };
}
