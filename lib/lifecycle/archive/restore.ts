import type { Actor } from "@/lib/db/client";
import type { Importer } from "@/lib/lifecycle/import/importer";
import type { Part } from "@/lib/lifecycle/import/parts";
import type { Tally } from "@/lib/lifecycle/import/report";
import { restoreMemories } from "@/lib/memory/restore";
import { checkArchive } from "./check";
import { MANIFEST, type Manifest } from "./format";
import { ArchiveReader, readManifest } from "./reader";
import { restoreDocuments } from "./restore-documents";
import { restoreSettings } from "./restore-settings";
import { restoreSources } from "./restore-sources";
import { restoreThreads } from "./restore-threads";
import { restoreExpenses, restoreToolFiles } from "./restore-tools";
import { writeInBatches } from "./write-rows";

/** Each memory takes several statements. */
const MEMORIES_PER_WRITE = 25;

async function restore(actor: Actor, archive: ArchiveReader, { profile }: Manifest, tally: Tally): Promise<void> {
  await restoreSettings(actor, profile, tally);
  await restoreDocuments(actor, archive, tally);
  await restoreThreads(actor, archive, tally);
  const memoryIds = new Map<string, string>();
  await writeInBatches(
    actor,
    archive.rows("memories"),
    async (tx, memories) => {
      const { added, forgotten } = await restoreMemories(tx, actor, memories, memoryIds);
      tally.added.memories += added;
      tally.skip("forgottenMemory", forgotten);
    },
    MEMORIES_PER_WRITE,
  );
  await restoreSources(actor, archive, memoryIds);
  await restoreToolFiles(actor, archive);
  await restoreExpenses(actor, archive);
}

/** Returns nothing unless the upload is a Footnote archive, which may have been zipped again inside a folder. */
export async function archiveImporter(actor: Actor, all: Part[]): Promise<Importer | undefined> {
  const found = all.find(({ path }) => path === MANIFEST || path?.endsWith(`/${MANIFEST}`));
  if (!found?.path) return undefined;
  const manifest = await readManifest(found);
  const folder = found.path.slice(0, -MANIFEST.length);
  const open = (parts: Part[]): ArchiveReader => new ArchiveReader(parts, manifest, actor.profileId);
  return {
    parts: all.flatMap((part) =>
      part.path?.startsWith(folder) ? { ...part, path: part.path.slice(folder.length) } : [],
    ),
    check: (parts) => checkArchive(open(parts)),
    store: (parts, tally) => restore(actor, open(parts), manifest, tally),
  };
}
