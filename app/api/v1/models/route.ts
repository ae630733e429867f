import { openRoute } from "@/app/api/_http/route";
import { modelStatus } from "@/lib/models/status";

export const GET = openRoute(modelStatus);
