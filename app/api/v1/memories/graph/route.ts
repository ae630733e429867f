import { route } from "@/app/api/_http/route";
import { readEntityGraph } from "@/lib/memory/relations";

export const GET = route((actor, { query }) => readEntityGraph(actor, query.spaceId), { ofSpace: true });
