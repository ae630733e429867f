import type { z } from "zod";
import { decode } from "@/lib/lifecycle/import/decode";
import { idMover } from "@/lib/lifecycle/import/ids";
import { fieldsOf } from "@/lib/lifecycle/import/loose";
import type { Part } from "@/lib/lifecycle/import/parts";
import { damaged, tooLarge, unusable } from "@/lib/lifecycle/import/refusals";
import { LIMITS, sizeOf } from "@/lib/limits";
import { isStorableJson } from "@/lib/text";
import {
  filePath,
  LATER_TABLES,
  MANIFEST,
  type Manifest,
  manifestSchema,
  type Row,
  rowSchemas,
  type Table,
  tablePath,
  toolFilePath,
  VERSION,
} from "./format";

const MANIFEST_BYTES = 1024 * 1024;

export const damagedArchive = (cause: string): Error => damaged("This archive", cause);

function parseJson(text: string, place: string): unknown {
  let value: unknown;
  let written: string;
  try {
    value = JSON.parse(text);
    written = text.includes("\\u") ? JSON.stringify(value) : "";
  } catch {
    throw damagedArchive(`${place} is not valid JSON`);
  }
  if (!isStorableJson(written)) throw damagedArchive(`${place} holds NUL or half of a surrogate pair`);
  return value;
}

function parseAs<Schema extends z.ZodType>(schema: Schema, value: unknown, place: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw damagedArchive(`in ${place}, ${issue?.path.join(".") || "the value"} is wrong (${issue?.message})`);
}

async function* linesOf(part: Part): AsyncGenerator<string> {
  let open = "";
  for await (const text of decode(part)) {
    const [rest = "", ...others] = text.split("\n");
    const lines = [open + rest, ...others];
    open = lines.pop() ?? "";
    if (open.length > LIMITS.importThreadBytes)
      throw tooLarge(`${part.name} has a line that is larger than ${sizeOf(LIMITS.importThreadBytes)}.`);
    yield* lines;
  }
  yield open;
}

export async function readManifest(part: Part): Promise<Manifest> {
  if (part.bytes > MANIFEST_BYTES) throw damagedArchive(`${MANIFEST} is far too large`);
  const value = parseJson((await Array.fromAsync(decode(part))).join(""), MANIFEST);
  const { version } = fieldsOf(value);
  if (typeof version === "number" && version > VERSION)
    throw unusable(
      `This archive has format ${version}, and this Footnote reads up to format ${VERSION}. Update Footnote first.`,
    );
  return parseAs(manifestSchema, value, MANIFEST);
}

/** An archive's rows, checked, and with the ids that they have in the importing profile. */
export class ArchiveReader {
  private readonly parts: Map<string | undefined, Part>;
  /** Moving an id twice brings it back, so this also finds a document's folder. */
  private readonly moveId: (id: string) => string;
  private readonly version: number;
  private readonly schemas: ReturnType<typeof rowSchemas>;

  constructor(parts: Part[], { version, profile }: Manifest, toProfileId: string) {
    this.version = version;
    this.parts = new Map(parts.map((part) => [part.path, part]));
    this.moveId = idMover(profile.id, toProfileId);
    this.schemas = rowSchemas(this.moveId);
  }

  async *rows<Name extends Table>(table: Name, documentId?: string): AsyncGenerator<Row<Name>> {
    if (LATER_TABLES.includes(table) && !this.parts.has(tablePath(table)) && this.version === 1) return;
    if (table === "query_results" && !this.parts.has(tablePath(table))) return; // earlier archives have none
    const part = this.part(tablePath(table, documentId && this.moveId(documentId)));
    let number = 0;
    for await (const line of linesOf(part)) {
      const place = `line ${++number} of ${part.name}`;
      if (line.trim()) yield parseAs(this.schemas[table], parseJson(line, place), place) as Row<Name>;
    }
  }

  file({ id, format }: Row<"documents">): Part {
    return this.part(filePath(this.moveId(id), format));
  }

  toolFile(id: string): Part {
    return this.part(toolFilePath(this.moveId(id)));
  }

  private part(path: string): Part {
    const part = this.parts.get(path);
    if (!part) throw damagedArchive(`${path} is missing`);
    return part;
  }
}
