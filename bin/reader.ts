import { ReaderHost } from "@/lib/documents/reading/host";
import type { ReaderRequest } from "@/lib/documents/reading/protocol";
import { limitMemory, stopWithParent, tellParent } from "@/lib/programs";

stopWithParent();
limitMemory(1_000);
const host = new ReaderHost();
process.on("message", async (request: ReaderRequest) => tellParent(await host.handle(request)));
// pdf.js leaves promises rejected behind a damaged page. The request that met the damage has already reported it.
process.on("unhandledRejection", () => {});
