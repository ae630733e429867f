import { route } from "@/app/api/_http/route";
import { indexProgress } from "@/lib/memory/recall/indexing";

export const GET = route(indexProgress);
