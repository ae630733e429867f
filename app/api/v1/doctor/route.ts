import { route } from "@/app/api/_http/route";
import { runChecks } from "@/lib/lifecycle/doctor";

export const POST = route(async (actor) => ({ checks: await runChecks(actor) }), { administrator: true });
