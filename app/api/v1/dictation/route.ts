import { readBytes, route } from "@/app/api/_http/route";
import { DICTATION_BYTES, DICTATION_TOO_LONG, dictate, prepareDictation } from "@/lib/models/speech/dictation";

export const PUT = route(async () => prepareDictation(), { reads: true });

export const POST = route(
  (actor, { request }) =>
    dictate(actor.profileId, request.headers.get("content-type") ?? "", request.signal, () =>
      readBytes(request, DICTATION_BYTES, DICTATION_TOO_LONG),
    ),
  { reads: true },
);
