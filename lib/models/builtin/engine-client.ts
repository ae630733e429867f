import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { privateSocket, startProgram } from "@/lib/programs";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import type { EngineReply, EngineRequest, Outcome, Piece } from "./protocol";

/** The launcher gives its web and worker one socket, so that they share one copy of the model. */
const state = (): { path: string; starting?: Promise<unknown> } =>
  singleton("engine", () => ({ path: settings().FOOTNOTE_MODEL_SOCKET ?? privateSocket("model") }));

async function dial(): Promise<Socket> {
  const socket = connect(state().path);
  await once(socket, "connect");
  return socket;
}

/** Whoever needs the model first starts its process. */
async function reachEngine(): Promise<Socket> {
  const engine = state();
  return dial().catch(async () => {
    engine.starting ??= new Promise((resolve) => {
      startProgram("chat-model", { args: [engine.path] })
        .once("message", resolve)
        .once("exit", resolve);
    }).finally(() => {
      engine.starting = undefined;
    });
    await engine.starting;
    return dial();
  });
}

export async function askEngine(
  request: EngineRequest,
  onPiece: (piece: Piece) => void = () => {},
  signal?: AbortSignal,
): Promise<Outcome | undefined> {
  const socket = await reachEngine();
  try {
    socket.write(`${JSON.stringify(request)}\n`);
    for await (const line of createInterface({ input: socket, signal })) {
      const reply: EngineReply = JSON.parse(line);
      if (reply.type === "done") return reply.outcome;
      if (reply.type === "error") throw new Error(reply.error);
      onPiece(reply);
    }
    signal?.throwIfAborted();
    throw new Error("its process ended; memory may be short");
  } finally {
    socket.destroy();
  }
}
