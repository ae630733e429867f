import { route } from "@/app/api/_http/route";
import { readStatistics } from "@/lib/memory/statistics";

export const GET = route((actor, { query }) => readStatistics(actor, query.spaceId), { ofSpace: true });
