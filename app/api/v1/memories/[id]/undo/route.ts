import { route } from "@/app/api/_http/route";
import { undoMemory } from "@/lib/memory/forget";

export const POST = route<"id">((actor, { params }) => undoMemory(actor, params.id));
