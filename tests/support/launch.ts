import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "../doubles/loopback";

export const COMMAND = [process.execPath, join(import.meta.dirname, "..", "..", "bin", "footnote.js")];

/** Runs `footnote serve` as a person would. Resolves when it prints its address, or when it exits. */
export async function launch(
  settings,
  { command = COMMAND, role = "serve", cwd = settings.FOOTNOTE_DATA_DIR ?? tmpdir() } = {},
) {
  const env = Object.fromEntries(
    Object.entries({ ...process.env, ...settings, PORT: settings.PORT || String(await freePort()) }).filter(
      ([, value]) => value,
    ),
  );
  const child = spawn(command[0], [...command.slice(1), role], {
    env,
    cwd,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "close");
  const app = {
    output: "",
    /** Standard error alone. */
    log: "",
    url: `http://127.0.0.1:${env.PORT}`,
    settings: { ...settings, PORT: env.PORT },
    child,
    exited,
    stop: () => child.kill("SIGTERM") && exited,
    /** kill -9 of the launcher and everything under it. */
    crash: () => process.kill(-child.pid, "SIGKILL") && exited,
    /** The id of one of the launcher's own children. */
    pidOf(program) {
      const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).split("\n");
      const row = rows
        .map((line) => line.trim().split(/\s+/))
        .find((words) => Number(words[1]) === child.pid && words.some((word) => word.endsWith(`${program}.js`)));
      return row && Number(row[0]);
    },
  };
  await new Promise((resolve) => {
    exited.then(resolve);
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        app.output += data;
        if (stream === child.stderr) app.log += data;
        if (app.output.includes("is running")) resolve();
      });
    }
  });
  return app;
}

/** Runs a command to its end. */
export function footnote(settings, ...args) {
  const options = { env: { ...process.env, ...settings }, cwd: settings.FOOTNOTE_DATA_DIR };
  return new Promise((resolve) =>
    execFile(COMMAND[0], [COMMAND[1], ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

/** A client of the HTTP API, as one profile. Each call resolves to the reply's JSON, with its status code as `http`. */
export function client(app, profileId, bearer) {
  const request = (method, path, body, headers = {}) =>
    fetch(`${app.url}/api${path === "/health" ? "" : "/v1"}${path}`, {
      method,
      headers: {
        accept: "application/json",
        ...(profileId && { "x-profile": profileId }),
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...headers,
      },
      body: body instanceof FormData || typeof body === "string" ? body : JSON.stringify(body),
    });
  const call = (method) => async (path, body, headers) => {
    const response = await request(method, path, body, headers);
    return { ...(await response.json()), http: response.status };
  };
  const api = {
    profileId,
    request,
    get: call("GET"),
    post: call("POST"),
    put: call("PUT"),
    patch: call("PATCH"),
    delete: call("DELETE"),
  };
  return {
    ...api,
    thread: async () => (await api.post("/threads", {})).id,
    say: (threadId, text) => api.post(`/threads/${threadId}/messages`, { text }),
    upload(threadId, bytes, name = "manual.pdf") {
      const form = new FormData();
      form.set("file", new File([bytes], name));
      return api.post(`/threads/${threadId}/documents`, form);
    },
  };
}

export async function newProfile(app, name = "Ada") {
  return client(app, (await client(app).post("/profiles", { name })).id);
}
