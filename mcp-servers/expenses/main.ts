import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { chooseProfile } from "@/lib/access/choose-profile";
import { listAllProfiles } from "@/lib/access/profiles";
import type { Actor } from "@/lib/db/client";
import { reachDatabase } from "@/lib/db/reach";
import { logError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { expensesServer } from "./server";

/** Idle connections to the database would keep the process alive after its client has gone. */
class ExitingTransport extends StdioServerTransport {
  override async close(): Promise<void> {
    await super.close();
    process.stdout.write("", () => process.exit(0));
  }
}

/** Serves over stdio. The database and the profile are looked for at each call, so Footnote may come and go. */
export async function serve({ profile }: { profile?: string }): Promise<void> {
  settings(); // a bad setting stops the start, and not each call
  let wanted = profile;
  const findActor = async (): Promise<Actor> => {
    await reachDatabase();
    // From here on it goes by id, so that no renaming can move a client to someone else's expenses.
    wanted = chooseProfile(await listAllProfiles(), wanted).id;
    return { profileId: wanted };
  };
  serveStdio(() => expensesServer(findActor), {
    transport: new ExitingTransport(),
    onerror: (error) => logError("serving expenses", error),
  });
}
