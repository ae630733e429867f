import { openRoute } from "@/app/api/_http/route";
import { health } from "@/lib/lifecycle/health";

export const GET = openRoute(health);
