import { identify } from "@/lib/documents/readers/identify";
import { openAs } from "@/lib/documents/readers/readers";

/** A file's parts, read in this process. */
export async function partsOf(name, content, facts = {}) {
  const bytes = Buffer.from(content);
  const file = await openAs(await identify(bytes, name), bytes, { name, ...facts });
  const parts = [];
  for (let part = 1; part <= file.parts; part++) parts.push(await file.read(part));
  await file.close?.();
  return parts;
}

export const blocksIn = async (...file) => (await partsOf(...file)).flatMap(({ blocks }) => blocks);

export const linesIn = async (...file) => (await blocksIn(...file)).map(({ text }) => text);
