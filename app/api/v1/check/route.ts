import { route } from "@/app/api/_http/route";
import { checkText } from "@/lib/turn/verify/check-text";

export const POST = route(async (_actor, { body, request }) => checkText(await body(), request.signal), {
  ofSpace: true,
  reads: true,
});
