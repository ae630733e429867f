import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import busboy, { type Busboy } from "busboy";
import type { Upload as DocumentUpload } from "@/lib/documents/upload";
import { FootnoteError } from "@/lib/errors";
import { FILE_TOO_LARGE, LIMITS } from "@/lib/limits";

/** What a route takes. A request that states a greater length is refused before it is read. */
export interface Accepted {
  bytes: number;
  tooLarge: string;
  /** The text fields to keep. */
  fields?: string[];
}

export interface SentFile {
  name: string;
  content: AsyncIterable<Uint8Array>;
  /** Await it once the content has been read, since fields may follow the file. Rejects if the rest of the form is bad. */
  fields(): Promise<Partial<Record<string, string>>>;
}

const invalid = (message: string): FootnoteError => new FootnoteError("invalid_request", message);
const NO_FILE = 'Send the file as multipart/form-data, in a field named "file".';
const BROKE_OFF = "The upload broke off before the end of the file. Try again.";
/** Room for a form's boundaries and fields. */
const FORM_BYTES = 1024 * 1024;

function parserFor({ headers }: Request): Busboy {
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

async function* contentOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* stream;
  } catch {
    throw invalid(BROKE_OFF);
  }
}

function firstFile(body: Readable, parser: Busboy, wanted: string[] = []): Promise<SentFile> {
  const file = Promise.withResolvers<SentFile>();
  const form = Promise.withResolvers<Record<string, string>>();
  const fields: Record<string, string> = {};
  let files = 0;
  form.promise.then(() => file.reject(invalid(NO_FILE)), file.reject);
  parser
    .on("file", (field, stream, { filename }) => {
      stream.on("error", () => {}); // the parser reports it too
      if (field === "file" && ++files === 1)
        file.resolve({ name: nameOf(filename), content: contentOf(stream), fields: () => form.promise });
      else stream.resume();
    })
    .on("field", (field, value) => {
      if (wanted.includes(field)) fields[field] = value;
    })
    .on("error", () => form.reject(invalid(BROKE_OFF)))
    .on("finish", () => (files > 1 ? form.reject(invalid("Send one file in each request.")) : form.resolve(fields)));
  body.on("error", (error) => parser.destroy(error)).pipe(parser);
  return file.promise;
}

async function withBody<Result>(
  request: Request,
  { bytes, tooLarge }: Accepted,
  read: (body: Readable) => Promise<Result>,
): Promise<Result> {
  if (!request.body) throw invalid(NO_FILE);
  const body = Readable.fromWeb(request.body as ReadableStream).on("error", () => {});
  try {
    if (Number(request.headers.get("content-length")) > bytes + FORM_BYTES)
      throw new FootnoteError("too_large", tooLarge);
    return await read(body);
  } finally {
    // A client that is cut off while sending never sees why its file was refused.
    body.unpipe().resume();
  }
}

/** Hands a form's file to `store` as a stream, so that it is never in memory whole. */
export function receiveUpload<Result>(
  request: Request,
  accepted: Accepted,
  store: (file: SentFile) => Promise<Result>,
): Promise<Result> {
  return withBody(request, accepted, async (body) => store(await firstFile(body, parserFor(request), accepted.fields)));
}

/** The same for a route that needs only the bytes, which may also be sent as the body itself. */
export function receiveContent<Result>(
  request: Request,
  accepted: Accepted,
  store: (content: AsyncIterable<Uint8Array>) => Promise<Result>,
): Promise<Result> {
  if (!/^multipart\//i.test(request.headers.get("content-type") ?? ""))
    return withBody(request, accepted, (body) => store(contentOf(body.iterator({ destroyOnReturn: false }))));
  async function* whole({ content, fields }: SentFile): AsyncGenerator<Uint8Array> {
    yield* content;
    await fields();
  }
  return receiveUpload(request, accepted, (file) => store(whole(file)));
}

const DOCUMENT = { bytes: LIMITS.fileBytes, tooLarge: FILE_TOO_LARGE, fields: ["password"] };

export function receiveDocument<Result>(
  request: Request,
  store: (upload: DocumentUpload) => Promise<Result>,
): Promise<Result> {
  return receiveUpload(request, DOCUMENT, ({ name, content, fields }) =>
    store({ name, content, password: async () => (await fields()).password }),
  );
}
