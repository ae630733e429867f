import { serveEngine } from "@/lib/models/builtin/engine-server";
import { stopWithParent, tellParent } from "@/lib/programs";

// An ordinary exit would wait for llama.cpp to finish its batch.
const leave = (): void => void process.kill(process.pid, "SIGKILL");

stopWithParent(leave);
await serveEngine(process.argv[2] ?? "", leave);
tellParent("ready");
