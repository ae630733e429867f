import { route } from "@/app/api/_http/route";
import { readThreadMemories } from "@/lib/memory/thread-memories";

export const GET = route<"id">((actor, { params }) => readThreadMemories(actor, params.id));
