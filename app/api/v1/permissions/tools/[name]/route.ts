import { route } from "@/app/api/_http/route";
import { revokeTool } from "@/lib/runs/permissions";

export const DELETE = route<"name">((actor, { params }) => revokeTool(actor, params.name));
