import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { fromBufferPromise } from "yauzl";
import { ZipFile } from "yazl";

export const bytesOf = (content) =>
  Buffer.isBuffer(content) ? content : Buffer.from(typeof content === "string" ? content : JSON.stringify(content));

/** What `importHistory` takes. */
export const upload = (content) => ({ content: Readable.from([bytesOf(content)]) });

export function makeZip(files, options = {}) {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(files)) zip.addBuffer(bytesOf(content), path, options);
  zip.end({ forceZip64Format: options.forceZip64Format });
  return buffer(zip.outputStream);
}

export async function unzip(bytes) {
  const zip = await fromBufferPromise(bytes);
  const files = {};
  for await (const entry of zip.eachEntry())
    files[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  return files;
}

export const MARCH_10 = Date.UTC(2024, 2, 10, 9) / 1000;

/** A node of a ChatGPT mapping. */
export const node = (parent, role, text, message = {}) => ({
  parent,
  message: { author: { role }, create_time: null, content: { content_type: "text", parts: [text] }, ...message },
});

/** A ChatGPT conversation in which the person and the assistant take turns, a minute apart. */
export function chatGpt(id, texts, { at = MARCH_10, ...fields } = {}) {
  const nodes = texts.map((text, n) => [
    `m${n}`,
    node(n ? `m${n - 1}` : "root", n % 2 ? "assistant" : "user", text, { create_time: at + n * 60 }),
  ]);
  const mapping = { root: { parent: null, message: null }, ...Object.fromEntries(nodes) };
  return { id, title: `About ${id}`, create_time: at, current_node: `m${texts.length - 1}`, mapping, ...fields };
}
