import { route } from "@/app/api/_http/route";
import { restoreThread } from "@/lib/lifecycle/erasure";

export const POST = route<"id">((actor, { params }) => restoreThread(actor, params.id));
