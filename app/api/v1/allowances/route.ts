import { route } from "@/app/api/_http/route";
import { readAllowances } from "@/lib/access/allowances";

export const GET = route(readAllowances);
