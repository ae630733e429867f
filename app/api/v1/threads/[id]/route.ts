import { route } from "@/app/api/_http/route";
import { deleteThread } from "@/lib/lifecycle/erasure";
import { viewThread } from "@/lib/runs/views";
import { updateThread } from "@/lib/threads/threads";

export const GET = route<"id">((actor, { params, query }) => viewThread(actor, params.id, query));
export const PATCH = route<"id">(async (actor, { params, body }) => updateThread(actor, params.id, await body()));
export const DELETE = route<"id">((actor, { params, query }) => deleteThread(actor, params.id, query));
