import { receiveContent } from "@/app/api/_http/multipart";
import { route } from "@/app/api/_http/route";
import { toErrorBody } from "@/lib/errors";
import { importHistory } from "@/lib/lifecycle/import/import";
import type { ImportLine, ImportProgress, ImportReport } from "@/lib/lifecycle/import/report";
import { IMPORT_TOO_LARGE, LIMITS } from "@/lib/limits";

const NDJSON = "application/x-ndjson";
const ACCEPTED = { bytes: LIMITS.importBytes, tooLarge: IMPORT_TOO_LARGE };

type Run = (onProgress?: (progress: ImportProgress) => void) => Promise<ImportReport>;

/** The reply starts with the first progress, so a failure before that still has its status. Leaving ends no import. */
async function asLines(run: Run): Promise<Response> {
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  const send = (line: ImportLine): void => void writer.write(`${JSON.stringify(line)}\n`).catch(() => {});
  const started = Promise.withResolvers<void>();
  const finished = run((progress) => {
    started.resolve();
    send({ progress });
  });
  await Promise.race([started.promise, finished]);
  void finished
    .then(
      (report) => send({ report }),
      (error: unknown) => send({ error: toErrorBody(error) }),
    )
    .then(() => writer.close())
    .catch(() => {});
  // Compression would hold the lines back.
  return new Response(readable, { headers: { "content-type": NDJSON, "cache-control": "no-store, no-transform" } });
}

export const POST = route((actor, { request }) => {
  const run: Run = (onProgress) =>
    receiveContent(request, ACCEPTED, (content) => importHistory(actor, { content }, onProgress));
  return request.headers.get("accept")?.includes(NDJSON) ? asLines(run) : run();
});
