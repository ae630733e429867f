import loadSqlite from "@sqlite.org/sqlite-wasm";
import { type Request, TableHost } from "@/lib/documents/tables/host";
import { messageOf } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { limitMemory, stopWithParent, tellParent } from "@/lib/programs";
import { clip } from "@/lib/text";

stopWithParent();
limitMemory(LIMITS.queryMegabytes);
const host = new TableHost(await loadSqlite());
process.on("message", ({ name, input }: Request) => {
  try {
    tellParent({ output: host[name](input as never) });
  } catch (error) {
    tellParent({ error: clip(messageOf(error), 400) });
  }
});
tellParent({ output: "ready" });
