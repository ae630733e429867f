import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import busboy, { type Busboy } from "busboy";
import type { Upload } from "@/lib/documents/upload";
import { FootnoteError } from "@/lib/errors";
import { LIMITS, PDF_TOO_LARGE } from "@/lib/limits";

const invalid = (message: string): FootnoteError => new FootnoteError("invalid_request", message);
const NO_FILE = 'Send the PDF as multipart/form-data, in a field named "file".';
const BROKE_OFF = "The upload broke off before the end of the file. Try again.";

function parserFor({ headers }: Request): Busboy {
  if (Number(headers.get("content-length")) > LIMITS.pdfBytes + 1024 * 1024)
    throw new FootnoteError("too_large", PDF_TOO_LARGE);
  try {
    return busboy({
      headers: { "content-type": headers.get("content-type") ?? "" },
      defParamCharset: "utf8",
      limits: { fieldSize: 4096 },
    });
  } catch {
    throw invalid(NO_FILE);
  }
}

/** Browsers send a quotation mark in a file's name as %22, and escape nothing else that a name may hold. */
const nameOf = (filename = ""): string => filename.replaceAll("%22", '"');

async function* contentOf(file: Readable): AsyncGenerator<Uint8Array> {
  try {
    yield* file;
  } catch {
    throw invalid(BROKE_OFF);
  }
}

function firstFile(body: Readable, parser: Busboy): Promise<Upload> {
  const file = Promise.withResolvers<Upload>();
  const form = Promise.withResolvers<string | undefined>();
  let password: string | undefined;
  let files = 0;
  form.promise.then(() => file.reject(invalid(NO_FILE)), file.reject);
  parser
    .on("file", (field, stream, { filename }) => {
      stream.on("error", () => {}); // the parser reports it too
      if (field === "file" && ++files === 1)
        file.resolve({ name: nameOf(filename), content: contentOf(stream), password: () => form.promise });
      else stream.resume();
    })
    .on("field", (field, value) => {
      if (field === "password") password = value;
    })
    .on("error", () => form.reject(invalid(BROKE_OFF)))
    .on("finish", () => (files > 1 ? form.reject(invalid("Send one file in each request.")) : form.resolve(password)));
  body.on("error", (error) => parser.destroy(error)).pipe(parser);
  return file.promise;
}

/** Hands a form's file to `store` as a stream, so that it is never in memory whole. */
export async function receiveUpload<Result>(
  request: Request,
  store: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  if (!request.body) throw invalid(NO_FILE);
  const body = Readable.fromWeb(request.body as ReadableStream).on("error", () => {});
  try {
    return await store(await firstFile(body, parserFor(request)));
  } finally {
    // A client that is cut off while sending never sees why its file was refused.
    body.unpipe().resume();
  }
}
