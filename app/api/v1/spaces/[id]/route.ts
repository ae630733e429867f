import { route } from "@/app/api/_http/route";
import { getSpace, renameSpace } from "@/lib/access/spaces";
import { eraseSpace } from "@/lib/lifecycle/erasure";

export const GET = route<"id">((actor, { params }) => getSpace(actor, params.id));
export const PATCH = route<"id">(async (actor, { params, body }) => renameSpace(actor, params.id, await body()));
export const DELETE = route<"id">((actor, { params }) => eraseSpace(actor, params.id));
