import { PdfParser } from "@/lib/documents/pdf/parser";
import type { ReaderRequest } from "@/lib/documents/pdf/protocol";
import { limitMemory, stopWithParent, tellParent } from "@/lib/programs";

stopWithParent();
limitMemory(1_000);
const parser = new PdfParser();
process.on("message", async (request: ReaderRequest) => tellParent((await parser.handle(request)) ?? {}));
// pdf.js leaves promises rejected behind a damaged page. The request that met the damage has already reported it.
process.on("unhandledRejection", () => {});
