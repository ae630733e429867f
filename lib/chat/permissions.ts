import { type Actor, asActor } from "@/lib/db/client";
import { nameColumns } from "@/lib/threads/threads";

/** Something that may be done without asking. */
export interface Permission {
  kind: "web";
  provider: string;
  threadId: string;
  title: string;
}

/** Also those for a provider that is not in use now, since they would hold again if it were. */
export async function listPermissions(actor: Actor): Promise<Permission[]> {
  const rows = await asActor(
    actor,
    (tx) => tx<{ id: string; title: string; searchProvider: string }[]>`
      select ${nameColumns(tx)}, search_provider from threads
      where search_provider is not null and deleted_at is null and not temporary order by updated_at desc`,
  );
  return rows.map(({ id, title, searchProvider }) => ({ kind: "web", provider: searchProvider, threadId: id, title }));
}
