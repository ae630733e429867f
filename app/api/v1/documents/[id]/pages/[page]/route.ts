import { route } from "@/app/api/_http/route";
import { getPart } from "@/lib/documents/documents";

export const GET = route<"id" | "page">((actor, { params }) => getPart(actor, params.id, Number(params.page)), {
  ofSpace: true,
});
