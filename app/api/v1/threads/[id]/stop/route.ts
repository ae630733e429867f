import { route } from "@/app/api/_http/route";
import { stopRun } from "@/lib/runs/stop";

export const POST = route<"id">((actor, { params }) => stopRun(actor, params.id));
