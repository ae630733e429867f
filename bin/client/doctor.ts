import { messageOf } from "@/lib/errors";
import type { Check } from "@/lib/lifecycle/doctor";
import type { Api } from "./api";
import { CommandError, EXIT, print, progress, safeJson, write } from "./terminal";

const COLOURS = { ok: "green", warning: "yellow", failed: "red" } as const;

export async function doctor(open: () => Api, { json }: { json?: boolean }): Promise<void> {
  const checks: Check[] = [];
  try {
    const api = open();
    await api.headers();
    progress("Checking…");
    const found = await api.json<{ checks: Check[] }>("POST", "/doctor");
    checks.push({ name: "Server", status: "ok", message: `It answers at ${await api.url()}.` }, ...found.checks);
  } catch (error) {
    checks.push({
      name: error instanceof CommandError ? "Server" : "Settings",
      status: "failed",
      message: messageOf(error),
    });
  }
  if (checks.some(({ status }) => status === "failed")) process.exitCode = EXIT.failed;
  if (json) return print(safeJson({ checks }));
  for (const { name, status, message } of checks) {
    write(status.padEnd(9), COLOURS[status]);
    print(`${name}: ${message}`);
  }
}
