import { PdfParser } from "@/lib/documents/pdf/parser";
import type { ReaderRequest } from "@/lib/documents/pdf/protocol";
import { stopWithParent } from "@/lib/programs";

stopWithParent();
const parser = new PdfParser();
process.on("message", async (request: ReaderRequest) => process.send?.(await parser.handle(request)));
// pdf.js leaves promises rejected behind a damaged page. The request that met the damage has already reported it.
process.on("unhandledRejection", () => {});
