import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { openWorkbench } from "./workbench";

/** Reads each file that a folder's `expected.json` lists, and prints what is wrong with it. */
export async function checkFiles<Expected extends { file: string }>(
  folder: string,
  expectation: z.ZodType<Expected>,
  faultsOf: (actor: Actor, folder: string, expected: Expected) => Promise<string[]>,
): Promise<void> {
  const listing = JSON.parse(new TextDecoder().decode(readFileSync(join(folder, "expected.json"))));
  const files = z.array(expectation).parse(Object.values(listing).find(Array.isArray));
  const actor = await openWorkbench();
  let passed = 0;
  for (const expected of files) {
    const faults = await faultsOf(actor, folder, expected);
    if (faults.length) console.log(`${expected.file}: ${faults.join("; ")}`);
    else passed++;
  }
  console.log(`${passed} of ${files.length} files read as expected`);
}
