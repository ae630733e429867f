import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { NewFile, Part } from "@/lib/tools/parts";
import type { Outcome } from "@/lib/tools/tool";

/** From an MCP result to what the person is shown and what the model is told. */

type Piece = Part | NewFile;

const mimeOf = (given = ""): string =>
  /^[\w.+-]{1,40}\/[\w.+-]{1,80}/.exec(given.toLowerCase())?.[0] ?? "application/octet-stream";

const extensionOf = (mime: string): string =>
  ({ "audio/mpeg": "mp3", "text/plain": "txt", "application/octet-stream": "bin" })[mime] ??
  /\/(?:x-)?(\w+)/.exec(mime)?.[1] ??
  "bin";

function file(name: string, type: string | undefined, content: Buffer): NewFile {
  const mime = mimeOf(type);
  return { type: "new-file", name: /\.\w{1,8}$/.test(name) ? name : `${name}.${extensionOf(mime)}`, mime, content };
}

const nameIn = (uri: string): string =>
  uri
    .split(/[?#]/)[0]
    ?.split(/[/\\:]/)
    .findLast(Boolean) ?? "resource";

function pieceOf(block: ContentBlock): Piece {
  if (block.type === "text") return { type: "text", text: block.text };
  if (block.type === "resource_link")
    return { type: "link", uri: block.uri, name: block.title ?? block.name, description: block.description };
  if (block.type !== "resource") return file(block.type, block.mimeType, Buffer.from(block.data, "base64"));
  const { resource } = block;
  const name = nameIn(resource.uri);
  if ("blob" in resource) return file(name, resource.mimeType, Buffer.from(resource.blob, "base64"));
  return /^(text\/csv|image\/svg)/i.test(resource.mimeType ?? "")
    ? file(name, resource.mimeType, Buffer.from(resource.text))
    : { type: "text", name: resource.uri, text: resource.text };
}

function told(piece: Piece): string {
  if (piece.type === "text") return piece.name ? `${piece.name}:\n${piece.text}` : piece.text;
  if (piece.type === "data") return piece.json;
  if (piece.type === "link") return `Link to ${piece.name}: ${piece.uri} ${piece.description ?? ""}`.trim();
  if (piece.type !== "new-file") return "";
  const start = piece.mime.startsWith("text/") ? ` It begins:\n${piece.content.subarray(0, 2_000)}` : "";
  return `The file ${piece.name} (${piece.mime}) is shown to the person, and needs no link.${start}`;
}

function repeats(text: string, structured: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(text), structured);
  } catch {
    return false;
  }
}

/** Servers send a result both as text and as a structure, and one of them is enough. */
function withStructure(pieces: Piece[], structured: unknown, blocks: unknown): Piece[] {
  if (structured === undefined) return pieces;
  const values = Object.values(Object(structured));
  const wraps = (value: unknown): boolean => values.length === 1 && isDeepStrictEqual(values[0], value);
  if (wraps(blocks) || pieces.some((piece) => piece.type === "text" && wraps(piece.text))) return pieces;
  const others = pieces.filter((piece) => piece.type !== "text" || !repeats(piece.text, structured));
  return [...others, { type: "data", json: JSON.stringify(structured) }];
}

export function outcomeOf({ content = [], structuredContent, isError }: CallToolResult): Outcome {
  const parts = withStructure(content.map(pieceOf), structuredContent, content);
  const text = parts.map(told).join("\n").trim();
  const files = parts.filter(({ type }) => type === "new-file");
  if (isError) return { status: "failed", text: text || "The tool failed, and did not say why.", parts: files };
  return { status: "done", text: text || "Done. The tool returned nothing.", parts };
}
