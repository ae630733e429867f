import { route } from "@/app/api/_http/route";
import { listConnections } from "@/lib/lifecycle/connections";

export const GET = route(listConnections, { administrator: true });
