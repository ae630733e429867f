import { type Actor, asActor } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { storable } from "@/lib/text";
import { nameColumns } from "@/lib/threads/threads";
import { disallowTool, readToolPermissions, type ToolPermission } from "@/lib/tools/permissions";

/** Something that may be done without asking. */
export type Permission = { kind: "web"; provider: string; threadId: string; title: string } | ToolPermission;

/** Also those for a provider or a tool that is not in use now, since they would hold again if it were. */
export function listPermissions(actor: Actor): Promise<Permission[]> {
  return asActor(actor, async (tx) => [
    ...(await readToolPermissions(tx)),
    ...(await tx<Permission[]>`
      select 'web' as kind, search_provider as provider, id as thread_id, title from (
        select ${nameColumns(tx)}, search_provider, updated_at from threads
        where search_provider is not null and deleted_at is null and not temporary) allowed order by updated_at desc`),
  ]);
}

export async function revokeTool(actor: Actor, name: string): Promise<void> {
  if (!(await asActor(actor, (tx) => disallowTool(tx, storable(String(name)))))) throw notFound("permission");
}
