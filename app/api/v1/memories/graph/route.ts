import { route } from "@/app/api/_http/route";
import { readEntityGraph } from "@/lib/memory/relations";

export const GET = route(readEntityGraph);
