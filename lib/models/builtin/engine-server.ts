import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { messageOf } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { type Engine, loadEngine } from "./engine";
import type { EngineReply, EngineRequest } from "./protocol";

async function isServed(path: string): Promise<boolean> {
  const probe = connect(path);
  return once(probe, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => probe.destroy());
}

/**
 * Serves the built-in model to the web and the worker, one generation at a time. `leave` is called once it has been
 * idle for long, since only the end of the process gives all its memory back, or at once if another process serves it.
 */
export async function serveEngine(path: string, leave: () => void): Promise<void> {
  let loaded: { spec: string; engine: Promise<Engine> } | undefined;
  let line: Promise<unknown> = Promise.resolve();
  let open = 0;
  let idle: NodeJS.Timeout | undefined;

  async function engineFor({ model }: EngineRequest): Promise<Engine> {
    const spec = JSON.stringify(model);
    if (loaded?.spec !== spec) {
      await loaded?.engine.then((engine) => engine.dispose());
      loaded = { spec, engine: loadEngine(model) };
    }
    return loaded.engine.catch((error: unknown) => {
      loaded = undefined;
      throw error;
    });
  }

  async function answer(request: EngineRequest, socket: Socket, signal: AbortSignal): Promise<void> {
    const send = (reply: EngineReply): unknown => socket.write(`${JSON.stringify(reply)}\n`);
    try {
      signal.throwIfAborted();
      const engine = await engineFor(request);
      send({ type: "done", outcome: request.generation && (await engine.generate(request.generation, send, signal)) });
    } catch (error) {
      send({ type: "error", error: messageOf(error) });
    }
    socket.end();
  }

  const waitForWork = (): void => {
    idle = setTimeout(() => server.close(leave), settings().MODEL_IDLE_SECONDS * 1_000);
  };
  const server = createServer((socket) => {
    open++;
    clearTimeout(idle);
    const closed = new AbortController();
    socket.on("close", () => {
      closed.abort();
      if (--open === 0) waitForWork();
    });
    createInterface(socket)
      .on("error", () => {}) // the socket closes next
      .once("line", (text) => {
        const request: EngineRequest = JSON.parse(text);
        const work = (): Promise<void> => answer(request, socket, closed.signal);
        // Asking whether the model is loaded does not wait for someone else's answer.
        if (!request.generation && loaded?.spec === JSON.stringify(request.model)) void work();
        else line = line.then(work);
      });
  });

  if (await isServed(path)) return leave();
  if (process.platform !== "win32") rmSync(path, { force: true });
  await once(server.listen(path), "listening");
  waitForWork();
}
