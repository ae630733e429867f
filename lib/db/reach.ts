import { asServer, followEmbeddedSocket, only } from "@/lib/db/client";
import { findSocket } from "@/lib/db/embedded/socket-pointer";
import { FootnoteError } from "@/lib/errors";
import { settings } from "@/lib/settings";

/** Makes Footnote's database usable from outside Footnote, or says why it is not. It never opens or migrates one. */
export async function reachDatabase(): Promise<void> {
  const { databaseUrl, FOOTNOTE_DATA_DIR } = settings();
  if (!databaseUrl) {
    const socket = await findSocket(FOOTNOTE_DATA_DIR);
    if (socket) return followEmbeddedSocket(socket);
    throw new FootnoteError(
      "unavailable",
      `Footnote is not running on the data folder ${FOOTNOTE_DATA_DIR}. Start it and try again, or give this command the same FOOTNOTE_DATA_DIR or DATABASE_URL as Footnote.`,
    );
  }
  const { ready } = only(
    await asServer((tx) => tx<{ ready: boolean }[]>`select to_regclass('footnote.api_keys') is not null as ready`),
  );
  if (!ready) {
    throw new FootnoteError("unavailable", "This database is not ready yet. Start Footnote on it once, and try again.");
  }
}
